#pragma once

#include "sweep/point_timer.hpp"

namespace warpbench {

/// Builds the points in parallel, and times them one after another. `on_point` gets each as it is finished, on the
/// calling thread. A point that fails records why, and the others go on. The sweep fails only when it is cancelled.
Result<> run_sweep(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner, const SweepOptions& options,
                   const std::function<void(SweepPoint)>& on_point, const std::stop_token& stop = {});

}  // namespace warpbench
