#pragma once

#include "measure/timing.hpp"
#include "sweep/sweep_plan.hpp"

namespace warpbench {

/// Holds a search's rematch. The fastest of hundreds of times is partly luck, and one input may hide a fault. So this
/// builds the fastest contender by itself, checks its outputs against the start's with a second random seed, and then
/// times the two again, with the start as A.
///
/// A contender that fails is marked in `results`, and the next fastest is taken. The rematch is recorded there too, and
/// its timing is returned. The result is unset when no contender is faster than the start.
Result<std::optional<Timing>> prove_winner(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                           TimingOptions options, SweepResults& results, const std::stop_token& stop);

}  // namespace warpbench
