#pragma once

#include "model/sweep.hpp"

namespace warpbench {

/// Writes the results as a table, and the notes on it.
std::string sweep_text(const SweepResults& results);

/// Writes a row for each kernel of each point. Text is quoted so that no spreadsheet takes it for a formula, a date or
/// a number.
std::string sweep_csv(const SweepResults& results);

}  // namespace warpbench
