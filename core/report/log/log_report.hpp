#pragma once

#include "experiment/log_comparison.hpp"
#include "model/figures.hpp"

namespace warpbench {

/// The figures that any of them states.
std::vector<const FigureColumn*> stated_columns(std::span<const LoggedFunction* const> functions);

/// For a table. A log may have lost a kernel's name.
std::string logged_name(const LoggedFunction& logged);
/// "sm_80", or "sm_80 (linked)" for figures from after the link.
std::string logged_target(const LoggedFunction& logged);
/// "32", "32 to 40 (+8)", or "32 to -" where one does not state it.
std::string logged_change(const LoggedPair& pair, const FigureColumn& column);

std::string log_text(const CompilerLog& log);
std::string log_comparison_text(const LogComparison& comparison);

}  // namespace warpbench
