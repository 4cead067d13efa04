#pragma once

#include "compare/comparison.hpp"
#include "report/comparison/diff_text.hpp"
#include "report/first_few.hpp"

namespace warpbench {

struct ComparisonStyle {
    /// When this is unset, the SASS is shown, unless many kernels differ.
    std::optional<std::vector<DiffView>> views{};
    FoldOptions folds{};
    TerminalStyle terminal{};
    bool shows_details = false;
};

/// Writes a comparison. The text is safe to send to a terminal as it is.
std::string comparison_text(const Comparison& comparison, const ComparisonStyle& style);

/// A brief report in Markdown gives this many pairs in full.
constexpr std::size_t most_markdown_pairs = 3;

/// Writes a comparison for a bug report, naming none of the user's folders. With `only`, the other pairs are left out.
std::string comparison_markdown(const Comparison& comparison, const FoldOptions& folds, PageLength length,
                                const KernelPair* only = nullptr);

}  // namespace warpbench
