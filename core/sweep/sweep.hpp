#pragma once

#include "measure/timing.hpp"
#include "sweep/sweep_plan.hpp"

namespace warpbench {

struct SweepOptions {
    TimingOptions timing{};  ///< Its `compile` options also apply to the builds of the points.
    /// Puts the launch and the warnings of a timing into words. It is passed in, because report/ is a higher layer.
    std::function<void(const Timing&, SweptTime&)> describe{};
};

/// Builds the points in parallel, and times them one after another. `on_point` gets each as it is finished, on the
/// calling thread. A point that fails says why, and spoils no other. Fails only when it is cancelled.
Result<> run_sweep(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                   const std::function<void(SweepPoint)>& on_point, const std::stop_token& stop = {});

}  // namespace warpbench
