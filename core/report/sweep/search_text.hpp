#pragma once

#include "model/sweep.hpp"

namespace warpbench {

/// Writes what a search found, in about a screen: the winner, the fastest points, what mattered and what was wrong.
std::string search_text(const SweepResults& results);

}  // namespace warpbench
