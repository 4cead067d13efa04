#pragma once

#include "diff/folding.hpp"

namespace warpbench {

struct TerminalStyle {
    std::optional<std::size_t> width{};  ///< unset takes as much as the lines need
    bool color = false;
};

/// Writes a diff as two columns with a sign between them. In colour, everything is dim except what changed.
std::string side_by_side(const ListingDiff& diff, const FoldOptions& folds, const TerminalStyle& style);

/// Writes a diff as one column with - and +, cut off after about `most_rows`.
std::string unified_diff(const ListingDiff& diff, const FoldOptions& folds, std::size_t most_rows);

/// Returns a line's address or number, padded so that the margins of a listing line up.
std::string margin_text(const ListingDiff& diff, const DiffLine& line);

}  // namespace warpbench
