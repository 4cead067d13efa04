#pragma once

#include "report/sweep/sweep_rows.hpp"

namespace warpbench {

/// Returns what a reader of these rows must know: that the driver compiled some code, that times are level because the
/// code is the same, or that outputs, sources or launches differ.
std::vector<std::string> sweep_notes(std::span<const SweepRow* const> rows, bool about_times);

/// The one of those notes that says why points have no trace. It is empty if all that were to have one do.
std::string untraced_note(std::span<const SweepRow* const> rows);

/// "NVIDIA H100 (2026-01-31) and NVIDIA H200 (2026-02-01)"; empty if nothing was timed.
std::string recorded_on_text(const SweepResults& results);

}  // namespace warpbench
