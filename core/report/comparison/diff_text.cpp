#include "report/comparison/diff_text.hpp"

#include "support/utf8.hpp"

#include <algorithm>

namespace warpbench {
namespace {

enum class DiffColumn : std::uint8_t { a, b };

constexpr std::string_view ansi_dim = "\x1b[0;2m";
constexpr std::string_view ansi_plain = "\x1b[0m";
constexpr std::string_view ansi_red = "\x1b[0;1;31m";
constexpr std::string_view ansi_green = "\x1b[0;1;32m";
constexpr std::string_view ansi_yellow = "\x1b[0;33m";

bool covers(std::span<const TextSpan> spans, std::size_t at) {
    return std::ranges::any_of(
        spans, [at](const TextSpan& span) { return at >= span.offset && at < span.offset + span.length; });
}

/// Chooses the colour of the character that starts at byte `at` of a cell.
std::string_view ansi_color_at(const DiffRow& row, DiffColumn column, std::size_t at, const FoldOptions& folds) {
    const DiffCell& cell = column == DiffColumn::a ? *row.a : *row.b;
    const bool is_removed_or_added = row.kind == DiffRow::Kind::removed || row.kind == DiffRow::Kind::added;
    if (is_removed_or_added || covers(cell.changed, at)) return column == DiffColumn::a ? ansi_red : ansi_green;
    if (!folds.hide_renames && covers(cell.renamed, at)) return ansi_yellow;
    return row.kind == DiffRow::Kind::moved ? ansi_plain : ansi_dim;
}

/// Writes one side of a row, exactly `width` characters wide. A line that is too long ends in '>'.
std::string cell_text(const ListingDiff& diff, const DiffRow& row, DiffColumn column, std::size_t width,
                      const FoldOptions& folds, const TerminalStyle& style) {
    const auto& cell = column == DiffColumn::a ? row.a : row.b;
    if (!cell) return std::string(width, ' ');
    const DiffLine& line = column == DiffColumn::a ? diff.a[cell->line] : diff.b[cell->line];
    std::string text = margin_text(diff, line);
    std::size_t used = text.size();
    std::string_view current_color = ansi_dim;
    for (std::string_view rest = line.text; !rest.empty();) {
        const std::size_t at = line.text.size() - rest.size();
        const std::string_view character = first_characters(rest, 1);
        rest.remove_prefix(character.size());
        ++used;
        if (used >= width && !rest.empty()) {
            text += '>';
            break;
        }
        if (style.color) {
            const std::string_view color = ansi_color_at(row, column, at, folds);
            if (color != current_color) text += color;
            current_color = color;
        }
        const bool is_control = static_cast<unsigned char>(character.front()) < ' ' || character.front() == '\x7f';
        text += is_control ? "?" : character;
    }
    text.append(width - std::min(width, used), ' ');
    return style.color ? fmt::format("{}{}{}", ansi_dim, text, ansi_plain) : text;
}

std::span<const DiffRow> rows_in(const ListingDiff& diff, const Stretch& stretch) {
    return std::span(diff.rows).subspan(stretch.begin, stretch.end - stretch.begin);
}

struct DiffWidths {
    std::size_t a = 0;
    std::size_t b = 0;
};

/// Shares the terminal's width between the columns. Each may have half of it, and whatever the other does not need.
DiffWidths diff_widths(const ListingDiff& diff, std::span<const Stretch> stretches, const TerminalStyle& style) {
    constexpr std::size_t narrowest = 20;
    constexpr std::size_t widest = 100;
    constexpr std::size_t gap = 3;
    const auto width_of = [&diff](const DiffLine& line) { return margin_text(diff, line).size() + line.text.size(); };
    DiffWidths needed{narrowest, narrowest};
    for (const Stretch& stretch : stretches) {
        if (stretch.folded) continue;
        for (const DiffRow& row : rows_in(diff, stretch)) {
            if (row.a) needed.a = std::max(needed.a, width_of(diff.a[row.a->line]));
            if (row.b) needed.b = std::max(needed.b, width_of(diff.b[row.b->line]));
        }
    }
    const std::size_t room = std::max(style.width.value_or((2 * widest) + gap), (2 * narrowest) + gap) - gap;
    const std::size_t left_by_b = room - std::min(room, needed.b);
    const std::size_t a = std::min(needed.a, std::max(room / 2, left_by_b));
    return {a, std::min(needed.b, room - a)};
}

}  // namespace

std::string margin_text(const ListingDiff& diff, const DiffLine& line) {
    if (diff.view == DiffView::source) return fmt::format("{:4}  ", line.source_line);
    return line.address ? fmt::format("{:04x}  ", *line.address) : "";
}

std::string side_by_side(const ListingDiff& diff, const FoldOptions& folds, const TerminalStyle& style) {
    const auto stretches = fold(diff, folds);
    const DiffWidths widths = diff_widths(diff, stretches, style);
    std::string text;
    for (const Stretch& stretch : stretches) {
        if (stretch.folded) {
            text += fmt::format("{}... {}{}\n", style.color ? ansi_dim : "", folded_text(diff, stretch),
                                style.color ? ansi_plain : "");
            continue;
        }
        for (const DiffRow& row : rows_in(diff, stretch)) {
            text += fmt::format("{} {} {}", cell_text(diff, row, DiffColumn::a, widths.a, folds, style),
                                sign_of(row, folds), cell_text(diff, row, DiffColumn::b, widths.b, folds, style));
            text.erase(text.find_last_not_of(' ') + 1);
            text += '\n';
        }
    }
    return text;
}

std::string unified_diff(const ListingDiff& diff, const FoldOptions& folds, std::size_t most_rows) {
    std::string text;
    // Added lines are held back, so that a run of changed rows shows all of its - lines and then all of its + lines.
    std::string added;
    const auto write_added = [&text, &added] {
        text += added;
        added.clear();
    };
    std::size_t written = 0;
    const auto line_text = [&diff](char sign, const DiffLine& line) {
        return fmt::format("{} {}{}\n", sign, margin_text(diff, line), printable(line.text));
    };
    for (const Stretch& stretch : fold(diff, folds)) {
        if (stretch.folded) {
            write_added();
            text += fmt::format("@@ {} @@\n", folded_text(diff, stretch));
            continue;
        }
        for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
            ++written;
            if (written > most_rows)
                return text + added + fmt::format("@@ cut off: {} more @@\n", count_of(diff.rows.size() - i, "line"));
            const DiffRow& row = diff.rows[i];
            if (sign_of(row, folds) == ' ') {
                write_added();
                if (row.b) text += line_text(' ', diff.b[row.b->line]);
                continue;
            }
            if (row.a) text += line_text('-', diff.a[row.a->line]);
            if (row.b) added += line_text('+', diff.b[row.b->line]);
        }
    }
    return text + added;
}

}  // namespace warpbench
