#pragma once

#include "sweep/point_timer.hpp"

#include <limits>

namespace warpbench {

struct SearchBudget {
    /// The rematch comes after this time, and is not counted in it.
    double seconds = 60;
    std::size_t most_timed = std::numeric_limits<std::size_t>::max();
    std::uint64_t seed = 0;
};

/// Plans the points as for a sweep, and refuses axes whose times cannot be compared, such as several GPUs or problem
/// sizes. The job must have `runs` set.
Result<SweepPlan> plan_search(const SweepJob& job, const std::stop_token& stop = {});

/// Searches the plan's points for the fastest that gives the start's outputs, and then proves it.
///
/// On entry, `results` is empty or holds an earlier search. That search is resumed if nothing that it depends on has
/// changed, and is otherwise replaced. `results` stays untouched until the start has been timed, and `on_change` is
/// called on this thread after each change to it. This returns the timing of the rematch, if there was one.
Result<std::optional<Timing>> run_search(const SweepJob& job, const SweepPlan& plan, RunnerClient& runner,
                                         const SweepOptions& options, const SearchBudget& budget, SweepResults& results,
                                         const std::function<void()>& on_change, const std::stop_token& stop = {});

}  // namespace warpbench
