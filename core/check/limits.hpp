#pragma once

#include "check/check.hpp"

namespace warpbench {

/// The limits on one kernel, and what is known to be missing from its figures.
struct KernelLimits {
    const Function& kernel;
    std::span<const Budget> budgets;
    const SweptKernel* earlier = nullptr;  ///< The baseline's figures, if it has the kernel.
    CheckScope scope = CheckScope::one_source;
    /// For each figure that may be better than the truth, the reason.
    std::map<GuardedFigure, std::string> doubts{};
};

/// Finds the budget that limits a figure: the command line's, or else the one that is for the fewest kernels and
/// targets, and of those the last. Returns null when there is none.
const Budget* budget_for(GuardedFigure figure, const Function& kernel, Target target, std::span<const Budget> budgets);
bool has_occupancy_budget(const KernelLimits& limits, Target target);

/// Counts the limits on the kernel's built figures, and records its breaches. A limit that could be checked only in
/// part, or not at all, is added to `unchecked`. In a check of one source, a figure that is not known may be an error
/// instead.
Result<> hold_to_limits(CheckedKernel& checked, const KernelLimits& limits, std::vector<Unchecked>& unchecked);

/// Fails for a budget that names no kernel of the build. A budget for a kernel that was renamed would otherwise pass
/// for ever.
Result<> check_budgets_have_kernels(std::span<const Budget> budgets, const Build& build);

}  // namespace warpbench
