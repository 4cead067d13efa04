#pragma once

#include "sweep/point_timer.hpp"

#include <limits>

namespace warpbench {

struct SearchBudget {
    /// It does not cover the proof of the winner, which follows.
    double seconds = 60;
    std::size_t most_timed = std::numeric_limits<std::size_t>::max();
    std::uint64_t seed = 0;
};

/// Plans the points of a job that `runs` as for a sweep, and refuses axes along which times cannot be held against each
/// other.
Result<SweepPlan> plan_search(const SweepJob& job, const std::stop_token& stop = {});

/// Searches the plan's points for the fastest that gives the start's outputs, and then proves it.
///
/// `results` comes in with those of an earlier search, or empty. The search goes on from them if nothing has changed
/// that they depend on, and else replaces them, but not before the start has been timed. `on_change` is called on this
/// thread after each change to them. The result is the timing of the rematch, if there was one.
Result<std::optional<Timing>> run_search(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                         const SweepOptions& options, const SearchBudget& budget, SweepResults& results,
                                         const std::function<void()>& on_change, const std::stop_token& stop = {});

}  // namespace warpbench
