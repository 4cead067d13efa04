#pragma once

#include "findings/heat.hpp"

namespace warpbench {

/// A finding matters when at least this share of a profile's samples is charged to it.
constexpr double notable_share = 0.01;

/// Estimates how often a warp runs an instruction, for use where nothing has counted it.
double runs_at_depth(int loop_depth);

/// Says how much one run of a finding's instruction weighs. It only orders findings, and is no estimate of time.
double cost_of(FindingId id);

/// Whether what `effect` reports is commonly brought about by what `cause` reports.
bool follows_from(FindingId effect, FindingId cause);

/// What a trace counted in a kernel's own section.
struct TracedRuns {
    const Heat& heat;
    const SassCode& code;
    std::uint64_t warps = 0;

    /// Returns how often a warp runs an instruction. Where the trace cannot tell, the loop depth stands in.
    double of(const Evidence& item) const;
    /// Returns how many times its ideal an access takes, or 1 for any other instruction.
    double waste_at(const Evidence& item) const;
    /// Returns the work that a finding touches in one warp.
    double weight_of(const Finding& finding) const;
};

/// Hazards come first, and then the findings that a profile shows to matter. Findings with no profile follow, warnings
/// before notes and then by weight. Those that a profile shows not to matter come last.
bool ranks_above(const Finding& a, const Finding& b);

/// Sorts one function's findings, after giving each cause more weight than what follows from it.
void rank_findings(std::vector<Finding>& findings);

}  // namespace warpbench
