#pragma once

#include "measure/timing.hpp"

namespace warpbench {

/// Writes the timing of a lone kernel: a block for each cache state, and then the remarks.
std::string timing_text(const Timing& timing);

/// Writes the timing of A and B, as a section of a comparison.
std::string timing_pair_text(const Timing& timing, std::size_t width);

}  // namespace warpbench
