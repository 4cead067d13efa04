#pragma once

#include "model/build.hpp"
#include "model/sweep.hpp"

#include <span>

/// Finds what a check's baseline says of the kernels that are being checked.
namespace warpbench {

/// Returns the baseline's points for the target of `now` that were built most like it. Fails when there are none.
Result<std::vector<const SweepPoint*>> baseline_points_like(const SweepPoint& now, const SweepResults& baseline);

/// Finds a kernel among those points, also when its parameters or its anonymous namespace have changed. Returns null
/// for a new kernel, and fails when the points disagree on its figures.
Result<const SweptKernel*> kernel_in_baseline(const SweptKernel& kernel, const Build& build,
                                              std::span<const SweepPoint* const> points);

/// Adds a note if the baseline's point `then` was built with another toolkit or other flags than `now`.
void note_baseline_changes(const SweepPoint& now, const SweepPoint& then, std::vector<std::string>& notes);

}  // namespace warpbench
