#include "report/markdown.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace warpbench {

std::string markdown_escaped(std::string_view text) {
    std::string safe;
    char previous = ' ';
    for (const char c : printable(text)) {
        // An underscore inside a word starts no emphasis.
        const bool may_emphasise = c == '_' && !is_letter(previous) && !is_digit(previous);
        if (may_emphasise || contains("\\`*[]<>|&~", {&c, 1})) safe += '\\';
        safe += c;
        previous = c;
    }
    return safe;
}

std::string code_span(std::string_view text) {
    return contains(text, "`") ? fmt::format("`` {} ``", text) : fmt::format("`{}`", text);
}

std::string fenced(std::string_view language, const std::string& body) {
    std::string fence = "```";
    while (contains(body, fence)) fence += '`';
    return fmt::format("{}{}\n{}{}\n", fence, language, body, fence);
}

}  // namespace warpbench
