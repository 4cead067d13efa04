#pragma once

#include "report/sweep/sweep_rows.hpp"

namespace warpbench {

/// Returns what a reader of these rows must know: that the driver compiled some code, that times are equal because the
/// code is the same, or that outputs, sources or launches differ.
std::vector<std::string> sweep_notes(std::span<const SweepRow* const> rows, bool about_times);

/// Whether two rows ran the same machine code in the same launch, and took nearly the same time.
bool differ_only_by_chance(const SweepRow& row, const SweepRow& other);

/// Returns the note that says why some points could not be traced. It is empty if no trace has failed.
std::string untraced_note(std::span<const SweepRow* const> rows);

/// "NVIDIA H100 (2026-01-31) and NVIDIA H200 (2026-02-01)"; empty if nothing was timed.
std::string recorded_on_text(const SweepResults& results);

}  // namespace warpbench
