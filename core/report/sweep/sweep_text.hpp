#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

namespace warpbench {

/// A table, and the notes on it.
std::string sweep_text(const SweepResults& results);

/// One row for each kernel of each point. A spreadsheet takes none of its text for a formula, a date or a number.
std::string sweep_csv(const SweepResults& results);

/// As CSV if the name ends in .csv, and else as a results file.
Result<> save_results(const fs::path& path, const SweepResults& results, Durability durability = Durability::synced);

}  // namespace warpbench
