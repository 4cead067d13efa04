#pragma once

#include "experiment/comparison.hpp"
#include "report/diff_text.hpp"

namespace warpbench {

struct ComparisonStyle {
    /// Unset shows the SASS, unless many kernels differ.
    std::optional<std::vector<DiffView>> views{};
    FoldOptions folds{};
    TerminalStyle terminal{};
};

/// Safe to write to a terminal as it is.
std::string comparison_text(const Comparison& comparison, const ComparisonStyle& style);

/// For a bug report: it names no folder of the user's. With `only`, the other pairs are left out.
std::string comparison_markdown(const Comparison& comparison, const FoldOptions& folds,
                                const KernelPair* only = nullptr);

}  // namespace warpbench
