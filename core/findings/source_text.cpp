#include "findings/source_text.hpp"

#include "parse/source/comments.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpbench {
namespace {

bool is_control_header(std::string_view statement) {
    // Only the start is read, because this is asked again as each line is added to the statement.
    std::string_view start = statement.substr(0, 64);
    consume_while(start, [](char c) { return c == '}' || is_space(c); });
    const auto word = consume_while(start, is_word_char);
    if (word == "else" && trim(start).empty()) return true;
    return (word == "for" || word == "if" || word == "while" || word == "else") && statement.ends_with(')');
}

}  // namespace

SourceText::SourceText(std::string_view text) {
    const std::string code = separate_comments(text).code;
    std::string statement;
    int start = 1;
    std::ptrdiff_t open = 0;
    for (const auto line : split_lines(code)) {
        lines_.emplace_back(trim(line));
        if (statement.empty()) start = static_cast<int>(lines_.size());
        starts_.push_back(start);
        statement += lines_.back();
        open += std::ranges::count(line, '(') - std::ranges::count(line, ')');
        if (statement.empty() || statement.ends_with('\\')) continue;
        const bool has_terminator = statement.ends_with(';') || statement.ends_with('}');
        const bool closed = open <= 0 && (has_terminator || is_control_header(statement));
        // A brace ends a statement even inside parentheses, where it opens a lambda's body.
        if (closed || statement.ends_with('{') || statement.starts_with('#')) {
            statement.clear();
            open = 0;
        }
    }
}

int SourceText::statement_start(int line) const {
    return line >= 1 && std::cmp_less_equal(line, starts_.size()) ? starts_[static_cast<std::size_t>(line) - 1] : line;
}

std::string SourceText::statement_from(int first_line) const {
    std::string statement;
    for (auto i = static_cast<std::size_t>(first_line) - 1; i < lines_.size() && starts_[i] == first_line; ++i) {
        statement.append(lines_[i]).append(" ");
    }
    return statement;
}

std::string SourceText::declared_type(std::string_view name, int line,
                                      const std::function<bool(std::string_view)>& is_type) const {
    const auto is_qualifier = [](std::string_view word) {
        return word == "*" || word == "&" || word == "const" || word.starts_with("__restrict");
    };
    for (auto i = std::min(static_cast<std::size_t>(line), lines_.size()); i-- > 0;) {
        if (!contains(lines_[i], name)) continue;
        const auto words = source_words(lines_[i]);
        const auto first = std::ranges::find_if_not(words, is_qualifier);
        const bool is_list = first != words.end() && words.back() == ";" && !contains(lines_[i], "(");
        auto word = std::ranges::find(words.rbegin(), words.rend(), name);
        while (word != words.rend()) {
            word = std::find_if_not(word + 1, words.rend(), is_qualifier);
            if (word == words.rend()) break;
            if (is_type(*word)) return std::string(*word);
            // A later name of a list, as b in `double a = 0, b = 0;`, has the type that the line starts with.
            if (*word == "," && is_list && is_type(*first)) return std::string(*first);
            word = std::find(word, words.rend(), name);
        }
    }
    return {};
}

bool SourceText::is_blank(int line) const {
    return line < 1 || std::cmp_greater(line, lines_.size()) ||
           trim(lines_[static_cast<std::size_t>(line) - 1]).empty();
}

bool SourceText::declares_shared(std::string_view name, int line) const {
    for (auto i = std::min(static_cast<std::size_t>(line), lines_.size()); i-- > 0;) {
        const bool is_in_an_earlier_kernel =
            i + 1 < static_cast<std::size_t>(line) && contains(lines_[i + 1], "__global__");
        if (is_in_an_earlier_kernel) break;
        if (!contains(lines_[i], "__shared__")) continue;
        const auto words = source_words(after(lines_[i], "__shared__"));
        int depth = 0;
        for (std::size_t at = 0; at + 1 < words.size() && words[at] != ";"; ++at) {
            if (words[at] == "[" || words[at] == "<") ++depth;
            if (words[at] == "]" || words[at] == ">") --depth;
            if (depth == 0 && words[at] == name && contains("[,;", words[at + 1])) return true;
        }
    }
    return false;
}

void SourceText::add_aliases(Macros& aliases) const {
    for (int line = 1; std::cmp_less_equal(line, lines_.size()); ++line) {
        if (statement_start(line) != line) continue;
        const std::string statement = statement_from(line);
        const auto words = source_words(statement);
        const auto rest_from = [&](std::size_t word) {
            return statement.substr(static_cast<std::size_t>(words[word].data() - statement.data())) + ' ';
        };
        if (words.size() < 4) continue;
        // A name that has several definitions, as under #if, stands for them all.
        if (words[0] == "#" && words[1] == "define") aliases[std::string(words[2])] += rest_from(3);
        if (words[0] == "using" && words[2] == "=") aliases[std::string(words[1])] += rest_from(3);
        const auto deduced = std::ranges::find(words, "auto");
        if (words.end() - deduced > 4 && deduced[2] == "=" && deduced[4] == ";")
            aliases[std::string(deduced[1])] += fmt::format("{} ", deduced[3]);
        if (words[0] == "typedef") aliases[std::string(words[words.size() - 2])] += rest_from(1);
    }
}

std::vector<std::string_view> source_words(std::string_view code) {
    std::vector<std::string_view> words;
    for (code = trim(code); !code.empty(); code = trim(code)) {
        const bool number = is_digit(code.front()) || (code.size() > 1 && code[0] == '.' && is_digit(code[1]));
        char previous = 0;
        auto word = consume_while(code, [&](char c) {
            const bool after_exponent = contains("eEpP", {&previous, 1});
            previous = c;
            const bool is_exponent_sign = after_exponent && (c == '+' || c == '-');
            return is_word_char(c) || (number && (c == '.' || c == '\'' || is_exponent_sign));
        });
        if (word.empty()) {
            word = code.substr(0, 1);
            code.remove_prefix(1);
        }
        words.push_back(word);
    }
    return words;
}

}  // namespace warpbench
