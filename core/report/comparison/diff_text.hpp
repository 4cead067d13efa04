#pragma once

#include "diff/folding.hpp"

namespace warpbench {

struct TerminalStyle {
    std::optional<std::size_t> width{};  ///< unset takes as much as the lines need
    bool color = false;
};

/// Two columns with a sign between them. In colour, all is dim but what changed.
std::string side_by_side(const ListingDiff& diff, const FoldOptions& folds, const TerminalStyle& style);

/// One column with - and +, cut off after about `most_rows`.
std::string unified(const ListingDiff& diff, const FoldOptions& folds, std::size_t most_rows);

/// A line's address or number, as wide as any other of its kind.
std::string margin_text(const ListingDiff& diff, const DiffLine& line);

}  // namespace warpbench
