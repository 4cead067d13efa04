#pragma once

#include "model/build.hpp"
#include "model/sweep.hpp"

#include <map>
#include <set>
#include <span>

/// Finds what a check's baseline says of the kernels that are being checked.
namespace warpbench {

/// Returns the baseline's points for the target of `now` that were built most like it. Fails when there are none.
Result<std::vector<const SweepPoint*>> baseline_points_like(const SweepPoint& now, const SweepResults& baseline);

/// The stored figures that some points of a baseline have for a build's kernels.
struct BaselineMatch {
    std::map<std::string, const SweptKernel*> by_stable_name;
    std::set<std::string> ambiguous;  ///< The stable names of the kernels on whose figures the points disagree.
    std::vector<Function> gone;       ///< The kernels of the first point that the build does not have.
};

/// Finds a build's kernels among those points, also when their parameters or their generated names have changed.
BaselineMatch match_baseline(const Build& build, std::span<const SweepPoint* const> points);

/// Adds a note if the baseline's point `then` was built with another toolkit or other flags than `now`.
void note_baseline_changes(const SweepPoint& now, const SweepPoint& then, std::vector<std::string>& notes);

}  // namespace warpbench
