#pragma once

#include "compare/log_comparison.hpp"
#include "model/figures.hpp"

namespace warpbench {

/// Returns the columns for which at least one of the functions has a figure.
std::vector<const FigureColumn*> stated_columns(std::span<const LoggedFunction* const> functions);

/// Returns a function's name for a table, or "(no name)" when the log has lost it.
std::string logged_name(const LoggedFunction& logged);
/// "sm_80", or "sm_80 (linked)" for figures from after the link.
std::string logged_target(const LoggedFunction& logged);
/// "32", "32 to 40 (+8)", or "32 to -" where one log does not state the figure.
std::string logged_change(const LoggedPair& pair, const FigureColumn& column);

std::string log_text(const CompilerLog& log);
std::string log_comparison_text(const LogComparison& comparison);

}  // namespace warpbench
