#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

namespace warpbench {

/// Writes the results as a table, and the notes on it.
std::string sweep_text(const SweepResults& results);

/// Writes a row for each kernel of each point. Text is quoted so that no spreadsheet takes it for a formula, a date or
/// a number.
std::string sweep_csv(const SweepResults& results);

/// Saves the results as CSV if the name ends in .csv, and else as a results file.
Result<> save_results(const fs::path& path, const SweepResults& results, Durability durability = Durability::synced);

}  // namespace warpbench
