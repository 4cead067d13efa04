#include "support/shell_words.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether a backslash makes `next` literal inside `quote`, which is 0 outside all quotes.
bool backslash_escapes(std::string_view next, char quote) {
    if (next.empty()) return false;
    if (quote == '"') return contains("\"\\$`", next);
    return quote == 0;
}

}  // namespace

Result<std::vector<std::string>> split_shell_words(std::string_view text) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const std::string_view next = text.substr(i + 1, 1);
        if (quote != '\'' && c == '\\' && next == "\n") {
            ++i;
            continue;
        }
        if (quote == 0 && is_space(c)) {
            in_word = false;
            continue;
        }
        if (!in_word) words.emplace_back();
        in_word = true;
        if (quote != 0 && c == quote) {
            quote = 0;
        } else if (quote == 0 && (c == '"' || c == '\'')) {
            quote = c;
        } else if (c == '\\' && backslash_escapes(next, quote)) {
            words.back() += text[++i];
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) return fail(ErrorKind::bad_input, "a {} is not closed in: {}", quote, text);
    return words;
}

bool is_shell_safe(std::string_view word) {
    return !word.empty() &&
           std::ranges::all_of(word, [](char c) { return is_word_char(c) || contains("-=,.+/:@%", {&c, 1}); });
}

std::string join_shell_words(std::span<const std::string> words) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const auto& word : words) {
        quoted.push_back(is_shell_safe(word) ? word : fmt::format("'{}'", replace_all(word, "'", "'\\''")));
    }
    return join(quoted, " ");
}

}  // namespace warpbench
