#include "sweep/sweep.hpp"

#include "sweep/sweep_builds.hpp"

namespace warpbench {
namespace {

/// Queues the points, grouped by the build that they need. Each instance of a template is built by itself, so that the
/// window and later sweeps find that build in the cache.
void add_every_point(const SweepSpace& space, SweepBuilds& builds) {
    std::vector<std::vector<Coordinates>> groups;
    std::map<Coordinates, std::size_t> group_at;
    for (std::size_t i = 0; i < space.size(); ++i) {
        const auto [entry, is_new] = group_at.emplace(build_coordinates(space.at(i)), groups.size());
        if (is_new) groups.emplace_back();
        groups[entry->second].push_back(space.at(i));
    }
    for (std::vector<Coordinates>& group : groups) builds.add(std::move(group));
}

}  // namespace

Result<> run_sweep(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                   const std::function<void(SweepPoint)>& on_point, const std::stop_token& stop) {
    SweepBuilds builds(job, plan, options.timing.compile);
    add_every_point(plan.space, builds);
    if (!job.runs) {
        for (std::size_t i = 0; i < plan.space.size(); ++i) {
            auto built = builds.take([](const Coordinates&) { return true; }, stop);
            if (!built || stop.stop_requested()) return cancelled();
            on_point(std::move(built->point));
        }
        return {};
    }

    PointTimer timer(job, plan, runner, options, PointTimer::Reference::of_each_group, stop);
    std::vector<std::string> gpus{""};
    if (const SweepAxis* swept = plan.spec.find(axis::gpu)) gpus = swept->values;
    // The GPUs take turns, so that each connection is opened once.
    for (const auto& gpu : gpus) {
        timer.use_gpu(gpu);
        // Times are taken in order, so that the first point is the one that the others are checked against.
        for (std::size_t i = 0; i < plan.space.size(); ++i) {
            const Coordinates next = plan.space.at(i);
            if (value_at(next, axis::gpu) != gpu) continue;
            auto built = builds.take([&next](const Coordinates& at) { return at == next; }, stop);
            if (!built || stop.stop_requested()) return cancelled();
            timer.time(*built);
            if (built->point.failed_with(ErrorKind::cancelled)) return cancelled();
            on_point(std::move(built->point));
        }
    }
    return {};
}

}  // namespace warpbench
