#include "diff/folding.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::vector<std::string> tally(std::span<const DiffRow> rows, std::initializer_list<DiffRow::Kind> kinds) {
    constexpr auto words = std::to_array<std::string_view>(
        {"the same", "on other registers", "with a repeated substitution", "moved", "changed", "removed", "added"});
    std::vector<std::string> parts;
    for (const DiffRow::Kind kind : kinds) {
        // A line that has moved has two rows.
        const auto count = std::ranges::count(rows, kind, &DiffRow::kind) / (kind == DiffRow::Kind::moved ? 2 : 1);
        if (count > 0) parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(kind))));
    }
    return parts;
}

}  // namespace

bool stands_out(const DiffRow& row, const FoldOptions& options) {
    return row.kind >= DiffRow::Kind::moved || (row.kind == DiffRow::Kind::renamed && !options.hide_renames);
}

std::vector<Stretch> fold(const ListingDiff& diff, const FoldOptions& options) {
    // A fold is shown as a row of its own, so folding fewer rows than this would save next to nothing.
    constexpr std::size_t shortest_fold = 3;
    const auto& rows = diff.rows;
    std::vector<Stretch> stretches;
    std::size_t shown_from = 0;
    // Each turn looks at the rows from `begin` up to the next one that stands out.
    std::size_t begin = 0;
    while (options.context && begin < rows.size()) {
        std::size_t end = begin;
        while (end < rows.size() && !stands_out(rows[end], options)) ++end;
        const std::size_t first = begin == 0 ? 0 : begin + *options.context;
        const std::size_t kept_at_end = end == rows.size() ? 0 : *options.context;
        if (first + shortest_fold + kept_at_end <= end) {
            if (first > shown_from) stretches.push_back({.begin = shown_from, .end = first});
            shown_from = end - kept_at_end;
            stretches.push_back({.begin = first, .end = shown_from, .folded = true});
        }
        begin = end + 1;
    }
    if (shown_from < rows.size()) stretches.push_back({.begin = shown_from, .end = rows.size()});
    return stretches;
}

std::string folded_text(const ListingDiff& diff, const Stretch& stretch) {
    using Kind = DiffRow::Kind;
    const std::size_t size = stretch.end - stretch.begin;
    const auto parts = tally(std::span(diff.rows).subspan(stretch.begin, size), {Kind::renamed, Kind::repeated});
    return parts.empty() ? fmt::format("{} the same", count_of(size, "line"))
                         : fmt::format("{} the same, but {}", count_of(size, "line"), join_with_and(parts));
}

std::string tally_text(const ListingDiff& diff) {
    using Kind = DiffRow::Kind;
    const auto parts =
        tally(diff.rows, {Kind::changed, Kind::removed, Kind::added, Kind::moved, Kind::repeated, Kind::renamed});
    return parts.empty() ? "no differences" : join(parts, ", ");
}

char sign_of(const DiffRow& row, const FoldOptions& options) {
    constexpr std::string_view sign_by_kind = " r:~|-+";
    if (row.kind == DiffRow::Kind::renamed && options.hide_renames) return ' ';
    return sign_by_kind.at(static_cast<std::size_t>(row.kind));
}

}  // namespace warpbench
