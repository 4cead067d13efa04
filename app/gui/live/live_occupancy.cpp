#include "live/live_occupancy.hpp"

namespace warpbench::gui {

LiveOccupancy::LiveOccupancy(const LaunchChoice& launch, const LiveBuild& builds, const LiveKernel& kernel,
                             const LiveInspection& inspections)
    : launch_(launch), builds_(builds), kernel_(kernel), inspections_(inspections) {
    connect(&launch, &LaunchChoice::changed, this, &LiveOccupancy::refresh);
    connect(&kernel, &LiveKernel::changed, this, &LiveOccupancy::refresh);
    // The launch bounds are read from the PTX.
    connect(&inspections, &LiveInspection::ptxChanged, this, &LiveOccupancy::refresh);
}

void LiveOccupancy::refresh() {
    current_.reset();
    previous_.reset();
    if (const Function* kernel = kernel_.kernel()) workOut(*kernel);
    emit changed();
}

void LiveOccupancy::workOut(const Function& kernel) {
    const Build& build = *builds_.shown();
    const PtxProgram& ptx = *inspections_.ptx();
    auto known = launch_.shapeOf(build, ptx, kernel);
    launchError_ = errorOf(known);
    if (!known) known = block_shape(kernel, ptx, launch_.blockOf(kernel), std::nullopt, {});

    const std::optional<BlockShape>& given = known.value();
    origin_.reset();
    if (given) origin_ = given->origin;
    const BlockShape shape = given.value_or(BlockShape{assumed_block_threads});
    current_ = occupancy_of(kernel, build.config.target, shape);

    if (const Function* before = kernel_.previousFunction()) {
        if (const auto old = occupancy_of(*before, builds_.previous()->config.target, shape)) previous_ = *old;
    }
}

}  // namespace warpbench::gui
