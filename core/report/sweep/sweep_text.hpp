#pragma once

#include "report/sweep/sweep_rows.hpp"

#include <span>

namespace warpbench {

/// Lays out a table with a column for each of `keys` and each figure. A row's remark follows it on its line.
std::string sweep_rows_text(std::span<const SweepRow* const> rows, std::span<const std::string> keys,
                            std::span<const SweepFigure> figures);

/// Writes the results as a table, and the notes on it.
std::string sweep_text(const SweepResults& results);

/// Writes a row for each kernel of each point. Text is quoted so that no spreadsheet takes it for a formula, a date or
/// a number.
std::string sweep_csv(const SweepResults& results);

}  // namespace warpbench
