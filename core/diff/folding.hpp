#pragma once

#include "diff/listing_diff.hpp"

namespace warpbench {

struct FoldOptions {
    bool hide_renames = true;
    std::optional<std::size_t> context = 3;  ///< the rows kept around a change; unset folds nothing
};

/// Rows `begin` up to `end`.
struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool folded = false;
};

/// Whether a row is a difference that the reader should see, so that it is never folded.
bool stands_out(const DiffRow& row, const FoldOptions& options);

/// Divides all the rows into stretches that are shown and stretches that are folded.
std::vector<Stretch> fold(const ListingDiff& diff, const FoldOptions& options);

/// Describes a folded stretch, as in "120 lines the same, but 20 on other registers".
std::string folded_text(const ListingDiff& diff, const Stretch& stretch);
/// Counts the differences, as in "3 changed, 12 added, 40 on other registers", or says "no differences".
std::string tally_text(const ListingDiff& diff);

/// The sign between the two halves of a row, so that colour is not the only signal.
char sign_of(const DiffRow& row, const FoldOptions& options);

}  // namespace warpbench
