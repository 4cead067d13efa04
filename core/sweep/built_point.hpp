#pragma once

#include "inspect/kernel_summary.hpp"
#include "inspect/traced_kernel.hpp"
#include "measure/kernel_to_time.hpp"
#include "sweep/point_builds.hpp"

namespace warpbench {

/// A point with all that is known of it without a GPU.
struct BuiltPoint {
    SweepPoint point;                      ///< If it is ok and has a reason, that says why it could not be traced.
    std::optional<KernelToTime> kernel{};  ///< It is set if the point has not failed, and has a launch.
};

/// Returns a point that has its coordinates, flags and instance, but no figures yet.
SweepPoint blank_point(const SweepJob& job, const SweepPlan& plan, const Coordinates& at);

/// Marks a point as failed, or as unsupported if its toolkit lacks its target.
void record_failure(SweepPoint& point, const Error& error, const SweepJob& job);

/// Works out the figures of the points that share one build, which it reads only once.
class PointReader {
public:
    /// The arguments must outlive it.
    PointReader(const SweepJob& job, const SweepPlan& plan, const SweptBuild& built, const CompileOptions& options);

    /// `kernel` is the build's name for the point's kernel, or empty for all kernels.
    BuiltPoint read(const Coordinates& at, const std::string& kernel, const std::stop_token& stop);

private:
    std::optional<LaunchSpec> launch_at(const Coordinates& at, const Function& kernel) const;
    Result<> fill(BuiltPoint& built, const std::string& name, const std::stop_token& stop);
    Result<SweptTrace> trace(const Function& kernel, const std::optional<LaunchSpec>& launch,
                             const Parameters& parameters, const BlockChoice& block, const std::stop_token& stop);

    const SweepJob& job_;
    const SweepPlan& plan_;
    const SweptBuild& built_;
    const CompileOptions& options_;
    std::shared_ptr<const PtxProgram> ptx_;
    KernelSummaries summaries_;
    std::optional<Inspection> inspection_;
};

}  // namespace warpbench
