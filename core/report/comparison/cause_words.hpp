#pragma once

#include "compare/comparison.hpp"

/// The words for the causes of a pair, which the terminal, Markdown and the window all use.
namespace warpbench {

/// Returns the causes that tell the user something new. If the sides differ in only one factor, it is obviously the
/// cause, so it is left out unless it names a stage of the compiler, template arguments or a part of the edit.
std::vector<const Cause*> telling_causes(const KernelPair& pair, const Comparison& comparison);

/// "-G alone", "-G and -DX=1 together", "the change on line 12 alone".
std::string cause_subject(const Cause& cause, const Comparison& comparison);
/// Says which differences a cause explains, and in which stage of the compiler it acts.
std::string cause_detail(const Cause& cause);
/// "the cause is -G alone". It is empty for a cause that `telling_causes` leaves out.
std::string cause_clause(const Cause& cause, const Comparison& comparison);
/// Names the harmless factors and hunks, or says why no cause could be looked for.
std::vector<std::string> cause_remarks(const KernelPair& pair, const Comparison& comparison);

}  // namespace warpbench
