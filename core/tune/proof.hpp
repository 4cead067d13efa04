#pragma once

#include "measure/timing.hpp"
#include "sweep/sweep_plan.hpp"

namespace warpbench {

/// The fastest of hundreds of times is partly luck, and one input may hide a fault. So this builds the fastest right
/// point of a search by itself, checks it against the start on another seed, and then times the two afresh, A against
/// B.
///
/// A point that fails is marked in `results`, and the next fastest is taken. The rematch is noted there too, and its
/// timing returned. There is none when no point is faster than the start.
Result<std::optional<Timing>> prove_winner(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                           TimingOptions options, SweepResults& results, const std::stop_token& stop);

}  // namespace warpbench
