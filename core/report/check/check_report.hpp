#pragma once

#include "check/check.hpp"
#include "report/first_few.hpp"

namespace warpbench {

std::string_view title_of(GuardedFigure figure);
/// "40", "616 B", "50%", or a dash for a figure that is not known.
std::string guarded_value_text(GuardedFigure figure, std::optional<double> value);

/// "gemv on sm_90: registers 40, over the budget of 32".
std::string breach_text(const CheckedKernel& kernel, const Breach& breach);
/// "2 of 8 limits are broken", or "all 8 limits hold".
std::string tally_text(const CheckOutcome& outcome);

/// Returns the check's notes, followed by a sentence for each thing that went unchecked, up to `most_unchecked`.
std::vector<std::string> check_notes(const CheckOutcome& outcome, std::size_t most_unchecked);

/// Writes a table, and then each breach in the compilers' form with its lines.
std::string check_text(const CheckOutcome& outcome);
/// Writes the outcome for a CI job's summary or a pull request. Paths are given relative to `folder`.
std::string check_markdown(const CheckOutcome& outcome, const fs::path& folder, PageLength length);
/// Writes the error of a check that came to no verdict.
std::string check_markdown(const std::string& source, const Error& error);

}  // namespace warpbench
