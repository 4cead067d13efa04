#include "report/digest/page.hpp"

#include "report/first_few.hpp"
#include "report/markdown.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace warpbench {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// How much of a page is shown.
struct PageCut {
    std::size_t main = unlimited;  ///< the rows or items of each main section
    std::size_t minor = unlimited;
    std::size_t on_request = unlimited;
    std::size_t detailed = unlimited;    ///< the items of a section that keep their details
    std::size_t characters = unlimited;  ///< of one cell, item or detail

    std::size_t shown_of(const PageSection& section) const {
        if (section.rank == PageSection::Rank::main) return std::min(main, section.size());
        return std::min(section.rank == PageSection::Rank::minor ? minor : on_request, section.size());
    }

    /// Puts the text on one line and shortens it, because a compiler's message about a template can run to pages.
    std::string line(std::string_view text) const {
        std::string whole = on_one_line(text);
        if (character_count(whole) <= characters) return whole;
        return fmt::format("{}...", first_characters(whole, characters));
    }
};

constexpr std::size_t most_characters = 400;

std::string section_text(const PageSection& section, const PageCut& cut) {
    const std::size_t shown = cut.shown_of(section);
    if (shown == 0) return {};
    std::string text = fmt::format("\n{}", section.title);
    if (shown < section.size()) text += fmt::format(" (the first {} of {})", shown, section.size());
    text += '\n';
    if (!section.rows.empty()) {
        TextRows rows{section.columns};
        std::ranges::copy(first_few(section.rows, shown), std::back_inserter(rows));
        for (TextRow& row : rows) row.front().insert(0, "  ");
        return text + text_table(std::move(rows), section.left_columns);
    }
    for (std::size_t i = 0; i < shown; ++i) {
        // An item's first line is indented by two spaces and its further lines by four, so that each item stands out.
        text += hanging_paragraph("    ", cut.line(section.items[i].text), usual_text_width + 2).substr(2);
        if (i >= cut.detailed) continue;
        for (const std::string& detail : section.items[i].details)
            text += hanging_paragraph("      ", cut.line(detail), usual_text_width);
    }
    return text;
}

std::string cut_page_text(const Page& page, const PageCut& cut) {
    std::string text = hanging_paragraph("", cut.line(page.title), usual_text_width);
    for (const std::string& total : page.totals) text += hanging_paragraph("  ", cut.line(total), usual_text_width);
    for (const PageSection& section : page.sections) text += section_text(section, cut);
    return text;
}

std::string markdown_row(const TextRow& row, const PageCut& cut) {
    std::string text = "|";
    for (const std::string& cell : row) text += fmt::format(" {} |", markdown_escaped(cut.line(cell)));
    return text + '\n';
}

std::string section_markdown(const PageSection& section, const PageCut& cut) {
    const std::size_t shown = cut.shown_of(section);
    if (shown == 0) return {};
    std::string body;
    if (!section.rows.empty()) {
        body = markdown_row(section.columns, cut) + '|';
        for (std::size_t i = 0; i < section.columns.size(); ++i) body += i < section.left_columns ? "---|" : "--:|";
        body += '\n';
        for (const TextRow& row : first_few(section.rows, shown)) body += markdown_row(row, cut);
    }
    for (const PageItem& item : first_few(section.items, shown)) {
        body += fmt::format("- {}\n", markdown_escaped(cut.line(item.text)));
        for (const std::string& detail : item.details)
            body += fmt::format("  - {}\n", markdown_escaped(cut.line(detail)));
    }
    if (shown < section.size()) body += fmt::format("\nAnd {} more.\n", section.size() - shown);
    if (section.rank == PageSection::Rank::main) return fmt::format("\n**{}**\n\n{}", section.title, body);
    return fmt::format("\n<details><summary>{}: {}</summary>\n\n{}\n</details>\n", section.title, section.size(), body);
}

std::string cut_page_markdown(const Page& page, const PageCut& cut) {
    std::string text = fmt::format("### {}\n\n", markdown_escaped(cut.line(page.title)));
    for (const std::string& total : page.totals) text += fmt::format("- {}\n", markdown_escaped(cut.line(total)));
    for (const PageSection& section : page.sections) text += section_markdown(section, cut);
    return text;
}

}  // namespace

bool fits_a_screen(std::string_view text) {
    return std::cmp_less_equal(std::ranges::count(text, '\n'), screen_lines);
}

std::string page_text(const Page& page, PageLength length) {
    if (length == PageLength::whole) return cut_page_text(page, {});
    std::string text;
    // Ever shorter cuts are tried until one fits. Minor sections and details shrink before the main sections do.
    for (const std::size_t main : {20U, 15U, 12U, 10U, 8U, 6U, 5U, 4U, 3U, 2U, 1U}) {
        const std::size_t few = std::min<std::size_t>(main, 3);
        for (const auto& [minor, detailed] : {std::pair{main, main}, {few, few}, {few, 1}, {0, few}, {0, 1}}) {
            text = cut_page_text(page, {main, minor, 0, detailed, most_characters}) + '\n' + page.hint + '\n';
            if (fits_a_screen(text)) return text;
        }
    }
    return text;
}

std::string page_markdown(const Page& page, PageLength length) {
    if (length == PageLength::whole) return cut_page_markdown(page, {});
    // A comment on GitHub may have 65,536 characters.
    constexpr std::size_t most_bytes = 60'000;
    std::string text;
    for (const std::size_t most : {15U, 8U, 3U}) {
        text = cut_page_markdown(page, {most, most, 0, unlimited, most_characters});
        if (text.size() <= most_bytes) break;
    }
    return text;
}

}  // namespace warpbench
