#pragma once

#include "experiment/inspection.hpp"

#include <string>

namespace warpbench {

/// The occupancy and the findings of the functions that `build` lists.
std::string reading_text(const Build& build, const Reading& reading);

/// A headline in the compilers' form, then the advice and the first of the evidence.
std::string finding_text(const Finding& finding);
/// At most `most`, those of the finding's own line and depth first.
std::vector<Evidence> leading_evidence(const Finding& finding, std::size_t most);

/// Each resource's use, and the blocks that it allows.
std::string limits_table(const Occupancy& occupancy);
std::string occupancy_text(Target target, const Occupancy& occupancy);
/// "8 blocks of 256 threads, 64 of 64 warps".
std::string residents_text(const Occupancy& occupancy);

}  // namespace warpbench
