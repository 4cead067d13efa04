#pragma once

#include "compare/comparison.hpp"

#include <span>

/// The words of a comparison, which the terminal, Markdown and the window all use.
namespace warpbench {

struct FigureRow {
    std::string title;
    std::string a;
    std::string b;
    std::string difference;  ///< empty when they are equal
};

/// Returns the rows for resources, occupancy and traced traffic. Figures that are 0 on both sides are left out.
std::vector<FigureRow> figure_rows(const KernelPair& pair);

/// Says what the sides have in common, such as "gemv.cu, CUDA 13.0". Returns empty text when they share nothing.
std::string common_text(const Comparison& comparison);
/// "gemv", or "swap_pair against swap_float2".
std::string pair_name(const KernelPair& pair);
/// "Renamed registers".
std::string_view title_of(VerdictKind kind);
/// "The PTX is the same."
std::string ptx_sentence(const KernelPair& pair);
std::string_view title_of(DiffView view);
/// "Live registers by line".
std::string title_of(FindingId id);

enum class ChangeLevel : std::uint8_t { main, detail };
/// Returns the changes that a report shows at once, or those that it folds away.
std::vector<const Change*> changes_of(const KernelPair& pair, ChangeLevel level);

/// "line 12", or "tile.cuh:12" in a header; empty when the change has no place.
std::string line_text(const Change& change);
/// "line 12", or "line 12 of A" for code that B lacks; empty if the change has no place or its message names the line.
std::string place_text(const Change& change);

/// The few instructions of each side that a report quotes under a change.
struct QuotedEvidence {
    std::span<const Evidence> a{};
    std::span<const Evidence> b{};
};
QuotedEvidence quoted_evidence(const Change& change);

/// Gives the share of the lines of code that changed, such as "35%".
std::string share_text(const KernelPair& pair);
/// "52 to 32", or one figure if they are equal.
std::string from_to_text(const KernelPair& pair, Figure Resources::* figure);

/// "UPRMT becomes ULEA in 12 kernels, 14 times in all", for substitutions that run through much of the file.
std::vector<std::string> common_substitutions(const Comparison& comparison);

}  // namespace warpbench
