#pragma once

#include "report/comparison/comparison_words.hpp"

/// The words for the traces of a pair, which the terminal, Markdown and the window all use.
namespace warpbench {

/// Returns a row for each kind of traffic that either side may have. `figure_rows` includes them.
std::vector<FigureRow> traffic_rows(const KernelPair& pair);

/// Says how each side was traced and what that left open, and gives the traced findings that are not among the pair's
/// changes. It is empty if the sides were not traced.
std::vector<std::string> traced_remarks(const KernelPair& pair, const Comparison& comparison);

}  // namespace warpbench
