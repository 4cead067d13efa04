#include "parse/log/log_names.hpp"

#include "parse/log/log_clauses.hpp"
#include "parse/log/log_lines.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr std::string_view quote_marks = "'\"`";

bool starts_message(std::string_view text, char previous) {
    LogCursor cursor{text};
    switch (text.front()) {
        case 'C':
            return cursor.take(entry_words);
        case 'F':
            return cursor.take(properties_words);
        case 'l':
            return cursor.take(spill_warning_words);
        case 'U':
        case 'u':
            return take_register_clauses(cursor).has_value();
        case 'p':
        case 'n':
            return tool_label_length(text) != 0 || (is_space(previous) && cursor.take("ptxas ."));
        default:
            return is_digit(text.front()) && !is_word_char(previous) && take_stack_clauses(cursor).has_value();
    }
}

/// A name has no reliable end of its own, but it is over where the next message starts.
std::string_view up_to_next_message(std::string_view text) {
    std::size_t end = 0;
    while (end < text.size() && !starts_message(text.substr(end), end == 0 ? ' ' : text[end - 1])) ++end;
    return text.substr(0, end);
}

/// Where the name that starts `text` ends, if no quote marks that.
std::size_t bare_name_length(std::string_view text) {
    auto rest = text;
    const auto word = consume_while(rest, [](char c) { return is_symbol_char(c) || c == '.'; });
    if (word != "void" && !rest.starts_with('(') && !rest.starts_with('<') && !rest.starts_with("::")) {
        // Lines of nothing but symbol characters, and then a message, are one wrapped name.
        const bool is_wrapped = std::ranges::all_of(trim(rest), [](char c) { return is_symbol_char(c) || c == '\n'; });
        return is_wrapped && rest.starts_with('\n') ? text.size() : word.size();
    }
    int depth = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '(' || text[i] == '<') ++depth;
        if (text[i] == ')' || text[i] == '>') --depth;
        // A parenthesis that "::" follows closes "(anonymous namespace)" or the like, and not the parameters.
        if (text[i] == ')' && depth == 0 && !text.substr(i + 1).starts_with(':')) return i + 1;
    }
    return before(text, "\n").size();
}

/// Whether a line break after this much of a demangled name took the place of a space.
bool needs_space_after(std::string_view name) {
    return name.ends_with(',') || name == "void" || name.ends_with("unsigned") || name.ends_with("const");
}

}  // namespace

std::string take_name(LogCursor& cursor) {
    consume_while(cursor.rest, [](char c) { return is_space(c) || c == '*' || c == ':'; });
    const auto is_quote = [](char c) { return quote_marks.find(c) != std::string_view::npos; };
    const bool is_quoted = !consume_while(cursor.rest, is_quote).empty();
    const auto text = up_to_next_message(cursor.rest);
    auto length = is_quoted ? text.find_first_of(quote_marks) : std::string_view::npos;
    if (length == std::string_view::npos) length = bare_name_length(text);
    cursor.rest.remove_prefix(length);
    consume_while(cursor.rest, is_quote);
    return unwrapped_name(text.substr(0, length));
}

std::string unwrapped_name(std::string_view text) {
    text = trim(text);
    const bool is_mangled = text.starts_with("_Z") && !contains(text, "(");
    std::string name;
    for (const char c : text) {
        if (is_mangled && (c == ' ' || c == '\n')) continue;
        if (c != '\n') {
            name += c;
        } else if (needs_space_after(name)) {
            name += ' ';
        }
    }
    return name;
}

}  // namespace warpbench
