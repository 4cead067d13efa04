#pragma once

#include "model/budget.hpp"

/// Reads limits and sizes as people write them, in the project file or an option.
namespace warpbench {

/// Reads "4096", "48K" or "48KiB". `what` names it in the error.
Result<std::int64_t> parse_bytes(std::string_view what, std::string_view text);

/// Reads the limit for a figure. An occupancy is written as "50%" or "0.5", and a waste as "1.25".
Result<double> parse_limit(GuardedFigure figure, std::string_view text);

/// Adds the limits of "registers=32", or of several such with commas between them.
Result<> add_limits(Budget& budget, std::string_view assignments);

}  // namespace warpbench
