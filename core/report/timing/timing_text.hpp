#pragma once

#include "experiment/timing.hpp"

namespace warpbench {

/// Of a lone kernel: a block for each cache state, and then the remarks.
std::string timing_text(const Timing& timing);

/// Of A and B, as a section of a comparison.
std::string rivalry_text(const Timing& timing, std::size_t width);

}  // namespace warpbench
