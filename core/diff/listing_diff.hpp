#pragma once

#include "diff/diff_lines.hpp"

namespace warpbench {

enum class DiffView : std::uint8_t { source, ptx, sass };

struct TextSpan {
    std::size_t offset = 0;
    std::size_t length = 0;

    bool operator==(const TextSpan&) const = default;
};

/// One side's half of a row.
struct DiffCell {
    std::size_t line = 0;
    std::vector<TextSpan> changed{};
    std::vector<TextSpan> renamed{};  ///< registers that hold the same value under another number
};

struct DiffRow {
    enum class Kind : std::uint8_t {
        same,
        renamed,
        repeated,  ///< its only change is a substitution that an earlier row shows
        moved,     ///< on one side here, and on the other elsewhere
        changed,
        removed,
        added,
    };

    Kind kind = Kind::same;
    std::optional<DiffCell> a{};
    std::optional<DiffCell> b{};
};

/// A mnemonic or an operand that is replaced in the same way again and again.
struct Substitution {
    std::string a;
    std::string b;
    std::vector<std::size_t> rows{};
};

/// Two sequences of lines, side by side.
struct ListingDiff {
    /// `a_to_b` takes A's source lines to B's, and helps to tell apart instructions that look alike.
    ListingDiff(DiffView shown, std::vector<DiffLine> left, std::vector<DiffLine> right,
                const std::map<int, int>& a_to_b = {});

    DiffView view;
    std::vector<DiffLine> a;
    std::vector<DiffLine> b;
    std::vector<DiffRow> rows;
    std::vector<Substitution> substitutions;  ///< the commonest first
    /// How often each mnemonic is replaced by another. Even a count of one is kept, because it may recur in every
    /// kernel.
    std::map<std::pair<std::string, std::string>, std::size_t> replaced_mnemonics;

    std::size_t count(DiffRow::Kind kind) const;
    /// The rows that differ in more than register numbers.
    std::size_t changed_rows() const {
        return rows.size() - count(DiffRow::Kind::same) - count(DiffRow::Kind::renamed);
    }
    /// Maps each of A's source lines that has a partner to B's line.
    std::map<int, int> line_partners() const;
};

}  // namespace warpbench
