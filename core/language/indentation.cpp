#include "language/indentation.hpp"

#include "parse/source/comments.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

int width_of_text(std::string_view text, int tab_width) {
    const auto tabs = static_cast<int>(std::ranges::count(text, '\t'));
    return static_cast<int>(character_count(text)) + (tabs * (tab_width - 1));
}

bool starts_with_control_keyword(std::string_view code) {
    return is_one_of(consume_while(code, is_word_char), {"if", "else", "for", "while", "do"});
}

}  // namespace

Indentation indentation_of(std::string_view text, Indentation usual) {
    constexpr std::size_t enough_text = 200'000;
    // steps[0] counts the blocks that are indented by a tab, and steps[n] those that are indented by n spaces.
    std::array<int, 9> steps{};
    std::size_t statement = 0;
    bool is_continued = false;
    // The indentation of the last statement, if that opened a block.
    std::size_t opener = std::string_view::npos;
    for (std::string_view line : split_lines(text.substr(0, enough_text))) {
        const std::string_view indent = consume_while(line, is_space);
        if (line.empty() || line.starts_with('#')) continue;
        if (opener != std::string_view::npos && indent.size() > opener) {
            const std::size_t step = indent.ends_with('\t') ? 0 : indent.size() - opener;
            if (step < steps.size()) ++steps.at(step);
        }
        const std::string_view code = trim(before(line, "//"));
        if (!is_continued) statement = indent.size();
        is_continued = code.ends_with(',') || code.ends_with('(');
        opener = code.ends_with('{') ? statement : std::string_view::npos;
    }
    const auto commonest = std::ranges::max_element(steps);
    if (*commonest == 0) return usual;
    if (commonest == steps.begin()) return {true, usual.width};
    return {false, static_cast<int>(commonest - steps.begin())};
}

int indentation_after(std::span<const std::string> lines, int level, int tab_width) {
    int next = 0;
    // The column at which the unfinished statement began, or -1 between statements.
    int statement = -1;
    // The text and the column of the last line that began outside all parentheses.
    std::string part;
    int part_column = 0;
    std::vector<int> open_calls;
    for (const std::string& line : lines) {
        std::string_view rest = before(before(line, "\n"), "\r");
        const int indent_width = width_of_text(consume_while(rest, is_space), tab_width);
        const std::string stripped = separate_comments(rest).code;
        const std::string_view code = trim(stripped);
        if (code.starts_with('#') && indent_width == 0) continue;
        if (code.empty() || code.starts_with('#') || code.starts_with('*')) {
            // A comment, or a blank line that the user has indented, shows where they want to be.
            if (indent_width > 0 || !rest.empty()) next = indent_width;
            continue;
        }
        if (statement < 0 || code == "{") statement = indent_width;
        if (open_calls.empty()) {
            part = code;
            part_column = indent_width;
        }
        for (std::size_t i = 0; i < code.size(); ++i) {
            const bool ends_line = i + 1 == code.size();
            if (code[i] == '(')
                open_calls.push_back(indent_width +
                                     (ends_line ? level : width_of_text(code.substr(0, i + 1), tab_width)));
            if (code[i] == ')' && !open_calls.empty()) open_calls.pop_back();
        }

        if (code.ends_with('{')) {
            next = part_column + level;
            open_calls.clear();
            statement = -1;
        } else if (!open_calls.empty()) {
            next = open_calls.back();
        } else if (code.ends_with(';') || code.ends_with('}')) {
            next = statement;
            statement = -1;
        } else {
            next = part_column + (starts_with_control_keyword(part) ? level : 0);
        }
    }
    return next;
}

}  // namespace warpbench
