#include "report/diff_text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

using Kind = DiffRow::Kind;

constexpr std::string_view dim = "\x1b[0;2m", plain = "\x1b[0m", red = "\x1b[0;1;31m", green = "\x1b[0;1;32m",
                           yellow = "\x1b[0;33m";

bool covers(std::span<const TextSpan> spans, std::size_t at) {
    return std::ranges::any_of(
        spans, [at](const TextSpan& span) { return at >= span.offset && at < span.offset + span.length; });
}

/// Exactly `width` characters wide.
std::string cell_text(const ListingDiff& diff, const DiffRow& row, bool left, std::size_t width,
                      const FoldOptions& folds, bool color) {
    const auto& cell = left ? row.a : row.b;
    if (!cell) return std::string(width, ' ');
    const DiffLine& line = (left ? diff.a : diff.b)[cell->line];
    std::string text = margin_text(diff, line);
    std::size_t used = text.size();
    std::string_view current = dim;
    for (std::size_t at = 0; at < line.text.size(); ++at) {
        const char c = line.text[at];
        const bool starts_character = (c & 0xC0) != 0x80;
        if (starts_character && used + 1 >= width && at + 1 < line.text.size()) {
            text += '>';
            ++used;
            break;
        }
        std::string_view wanted = row.kind == Kind::moved ? plain : dim;
        if (!folds.hide_renames && covers(cell->renamed, at)) wanted = yellow;
        if (row.kind >= Kind::removed || covers(cell->changed, at)) wanted = left ? red : green;
        if (color && starts_character && std::exchange(current, wanted) != wanted) text += wanted;
        text += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? '?' : c;
        used += starts_character ? 1 : 0;
    }
    text.append(width - std::min(width, used), ' ');
    return color ? fmt::format("{}{}{}", dim, text, plain) : text;
}

}  // namespace

std::string margin_text(const ListingDiff& diff, const DiffLine& line) {
    if (diff.view == DiffView::source) return fmt::format("{:4}  ", line.source_line);
    return line.address ? fmt::format("{:04x}  ", *line.address) : "";
}

std::string side_by_side(const ListingDiff& diff, const FoldOptions& folds, const TerminalStyle& style) {
    constexpr std::size_t widest_column = 100;
    const auto stretches = fold(diff, folds);
    std::array<std::size_t, 2> needed{20, 20};
    for (const Stretch& stretch : stretches) {
        for (const DiffRow& row :
             std::span(diff.rows).subspan(stretch.begin, stretch.folded ? 0 : stretch.end - stretch.begin)) {
            if (row.a)
                needed[0] = std::max(needed[0],
                                     margin_text(diff, diff.a[row.a->line]).size() + diff.a[row.a->line].text.size());
            if (row.b)
                needed[1] = std::max(needed[1],
                                     margin_text(diff, diff.b[row.b->line]).size() + diff.b[row.b->line].text.size());
        }
    }
    const std::size_t room = std::max<std::size_t>(style.width.value_or((2 * widest_column) + 3), 43) - 3;
    const std::size_t left = std::min(needed[0], std::max(room / 2, room - std::min(room, needed[1])));
    const std::size_t right = std::min(needed[1], room - left);

    std::string text;
    for (const Stretch& stretch : stretches) {
        if (stretch.folded)
            text += fmt::format("{}... {}{}\n", style.color ? dim : "", folded_text(diff, stretch),
                                style.color ? plain : "");
        for (const DiffRow& row :
             std::span(diff.rows).subspan(stretch.begin, stretch.folded ? 0 : stretch.end - stretch.begin)) {
            text += fmt::format("{} {} {}", cell_text(diff, row, true, left, folds, style.color), sign_of(row, folds),
                                cell_text(diff, row, false, right, folds, style.color));
            text.erase(text.find_last_not_of(' ') + 1).append("\n");
        }
    }
    return text;
}

std::string unified(const ListingDiff& diff, const FoldOptions& folds, std::size_t most_rows) {
    std::string text;
    std::string added;
    std::size_t written = 0;
    const auto line_text = [&diff](char sign, const DiffLine& line) {
        return fmt::format("{} {}{}\n", sign, margin_text(diff, line), printable(line.text));
    };
    for (const Stretch& stretch : fold(diff, folds)) {
        if (stretch.folded) text += std::exchange(added, {}) + fmt::format("@@ {} @@\n", folded_text(diff, stretch));
        for (std::size_t i = stretch.begin; !stretch.folded && i < stretch.end; ++i) {
            if (++written > most_rows)
                return text + added + fmt::format("@@ cut off: {} more @@\n", count_of(diff.rows.size() - i, "line"));
            const DiffRow& row = diff.rows[i];
            if (sign_of(row, folds) == ' ') {
                text += std::exchange(added, {}) + (row.b ? line_text(' ', diff.b[row.b->line]) : "");
                continue;
            }
            if (row.a) text += line_text('-', diff.a[row.a->line]);
            if (row.b) added += line_text('+', diff.b[row.b->line]);
        }
    }
    return text + added;
}

}  // namespace warpbench
