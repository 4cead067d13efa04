#pragma once

#include "inspect/inspection.hpp"

#include <string>

namespace warpbench {

/// Writes the occupancy and the findings of the functions that `build` lists.
std::string findings_text(const Build& build, const InspectionWithBlocks& inspected);

/// Writes a headline in the compilers' form, then the first of the evidence and the advice. A `remark` stands directly
/// below the headline.
std::string finding_text(const Finding& finding, std::string_view remark = {});
/// Returns at most `most` pieces of evidence: first those on the finding's own line, and then the others. Within each
/// group, those that lie deepest in loops come first.
std::vector<Evidence> leading_evidence(const Finding& finding, std::size_t most);

/// Lists how much of each resource is used, and how many blocks that allows.
std::string limits_table(const Occupancy& occupancy);
std::string occupancy_text(Target target, const Occupancy& occupancy);
/// "8 blocks of 256 threads, 64 of 64 warps".
std::string residents_text(const Occupancy& occupancy);

}  // namespace warpbench
