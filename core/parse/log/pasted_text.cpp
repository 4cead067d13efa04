#include "parse/log/pasted_text.hpp"

#include "parse/lookalike_table.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace warpbench {
namespace {

/// Returns the ASCII that a code point stands for, or nothing when it should stay as it is written.
std::optional<std::string_view> plain_form(char32_t code) {
    static constexpr auto ascii = [] {
        std::array<char, 128> all{};
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<char>(i);
        return all;
    }();
    if (code == '\n') return "\r";
    if (code < ascii.size()) return std::string_view(&ascii[code], 1);
    if (const PlainForm* form = find_plain_form(code)) return std::string_view(form->in_log);
    // A log typed with an East Asian input method can have its words and figures in full width too.
    const bool is_full_width = code >= U'!' + full_width_offset && code <= U'~' + full_width_offset;
    if (is_full_width) return std::string_view(&ascii[code - full_width_offset], 1);
    return std::nullopt;
}

// Each reader below gets the text by reference, and what it has consumed counts only if it returns a replacement.

std::optional<std::string_view> read_character(std::string_view& text) {
    if (is_ascii_byte(text.front())) return std::nullopt;
    // These are what curly quotes and non-breaking spaces become when UTF-8 is read as Windows-1252.
    if (consume(text, "\u00E2\u20AC\u02DC") || consume(text, "\u00E2\u20AC\u2122")) return "'";
    if (consume(text, "\u00C2\u00A0")) return " ";
    const auto character = decode_character(text);
    if (!character) return std::nullopt;
    text.remove_prefix(character->bytes);
    return plain_form(character->code);
}

std::optional<std::string_view> read_colour(std::string_view& text) {
    static constexpr auto escapes = std::to_array<std::string_view>(
        {"\x1B", "^[", "\\x1b", "\\x1B", "\\033", "\\e", "\\u001b", "\u241B", "\uFFFD"});
    // This is tried at every bracket and every character that is not ASCII, so the first byte is looked at first.
    const bool escaped = std::ranges::any_of(
        escapes, [&](auto escape) { return escape.front() == text.front() && consume(text, escape); });
    if (escaped && consume(text, "(B")) return "";
    if (!consume(text, "[")) return std::nullopt;
    const auto parameters = consume_while(text, [](char c) { return is_digit(c) || c == ';' || c == '?'; });
    // A clipboard may drop the escape character and leave the rest.
    const bool is_bare_colour = !parameters.empty() && text.starts_with('m');
    const bool is_whole_sequence = escaped && !text.empty() && is_letter(text.front());
    if (!is_bare_colour && !is_whole_sequence) return std::nullopt;
    text.remove_prefix(1);
    return "";
}

/// Reads a tag of HTML or BBCode. Only known names count, since templates and `cmem[0]` have the same brackets.
std::optional<std::string_view> read_tag(std::string_view& text) {
    static constexpr auto inline_tags =
        std::to_array<std::string_view>({"a", "b", "i", "u", "em", "strong", "tt", "span", "font", "code", "codebox",
                                         "mark", "samp", "wbr", "color", "size", "url"});
    static constexpr auto block_tags =
        std::to_array<std::string_view>({"br", "p", "div", "pre", "li", "tr", "td", "quote", "blockquote"});
    constexpr std::size_t longest = 400;
    const bool is_html = text.front() == '<';
    if (!is_html && text.front() != '[') return std::nullopt;
    text.remove_prefix(1);
    consume(text, "/");
    const auto written = consume_while(text, is_letter);
    if (written.empty()) return std::nullopt;
    // A one-letter HTML tag must be in lower case, because <B> is more likely a template's argument.
    const std::string name = is_html && written.size() == 1 ? std::string(written) : to_lower(written);
    const bool is_block = std::ranges::find(block_tags, name) != block_tags.end();
    if (!is_block && std::ranges::find(inline_tags, name) == inline_tags.end()) return std::nullopt;
    const auto end = text.substr(0, longest).find_first_of(is_html ? "<>" : "[]");
    if (end == std::string_view::npos || text[end] == '<' || text[end] == '[') return std::nullopt;
    const auto attributes = trim(text.substr(0, end));
    if (!attributes.empty() && attributes != "/" && !contains(attributes, "=")) return std::nullopt;
    text.remove_prefix(end + 1);
    return is_block ? "\r" : "";
}

std::optional<std::string_view> read_entity(std::string_view& text) {
    static constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"lt;", "<"},
        {"gt;", ">"},
        {"quot;", "\""},
        {"apos;", "'"},
        {"nbsp;", " "},
        {"ensp;", " "},
        {"emsp;", " "},
        {"lsquo;", "'"},
        {"rsquo;", "'"},
        {"ldquo;", "\""},
        {"rdquo;", "\""},
        {"shy;", ""},
        {"amp;", "&"},
    });
    if (!consume(text, "&")) return std::nullopt;
    for (const auto& [name, plain] : names) {
        if (consume(text, name)) return plain;
    }
    if (!consume(text, "#")) return std::nullopt;
    const int base = consume(text, "x") || consume(text, "X") ? 16 : 10;
    const auto code = parse_number<unsigned>(consume_while(text, is_word_char), base);
    if (!code || !consume(text, ";")) return std::nullopt;
    return plain_form(static_cast<char32_t>(*code));
}

/// Whether the `\n` in a line are line ends, and not parts of a path such as C:\new.
bool is_string_literal(std::string_view line) {
    int count = 0;
    for (auto at = line.find("\\n"); at != std::string_view::npos; at = line.find("\\n", at + 2)) {
        ++count;
        const auto rest = line.substr(at + 2);
        if (rest.empty() || (!is_letter(rest.front()) && rest.front() != '_')) return true;
        if (rest.starts_with("ptxas") || rest.starts_with("nvlink") || rest.starts_with("info ")) return true;
    }
    return count >= 2 && !contains(line, ":\\");
}

std::optional<std::string_view> read_escape(std::string_view& text, bool in_literal) {
    if (!consume(text, "\\") || text.empty()) return std::nullopt;
    if (in_literal) {
        // A literal that was escaped twice has two backslashes before the n.
        if (text.starts_with("\\n") && is_string_literal(text.substr(0, 8))) text.remove_prefix(1);
        if (consume(text, "n") || consume(text, "r")) return "\r";
        if (consume(text, "t")) return " ";
        if (consume(text, "\\")) return "\\";
        if (text.size() > 4 && consume(text, "u")) {
            const auto code = parse_number<unsigned>(text.substr(0, 4), 16);
            text.remove_prefix(4);
            return code ? plain_form(static_cast<char32_t>(*code)) : std::nullopt;
        }
    }
    // What remains are Markdown's escapes, and escaped quotes.
    const auto escaped = text.substr(0, 1);
    text.remove_prefix(1);
    return contains("_[]*<>+#'\"", escaped) ? std::optional(escaped) : std::nullopt;
}

/// Whether none of the readers above can start at this byte.
bool starts_no_markup(char c) {
    return is_ascii_byte(c) && c != '\x1B' && c != '^' && c != '\\' && c != '[' && c != '<' && c != '&';
}

/// Appends `line` to `plain` without its outer layer of markup. Returns whether anything was replaced.
bool append_plain_line(std::string_view line, std::string& plain) {
    const bool in_literal = is_string_literal(line);
    const auto read_escape_in_line = [in_literal](std::string_view& text) { return read_escape(text, in_literal); };
    const auto attempt = [&](auto read) {
        auto rest = line;
        const auto replacement = read(rest);
        if (!replacement) return false;
        plain += *replacement;
        line = rest;
        return true;
    };
    bool replaced = false;
    for (;;) {
        plain += consume_while(line, starts_no_markup);
        if (line.empty()) return replaced;
        if (attempt(read_colour) || attempt(read_character) || attempt(read_tag) || attempt(read_entity) ||
            attempt(read_escape_in_line)) {
            replaced = true;
        } else {
            const auto kept = first_characters(line, 1);
            plain += kept;
            line.remove_prefix(kept.size());
        }
    }
}

}  // namespace

std::string plain_text(std::string_view pasted) {
    std::string plain;
    plain.reserve(pasted.size());
    std::string uncovered;
    while (!pasted.empty()) {
        const auto line = before(pasted, "\n");
        pasted.remove_prefix(line.size());
        const std::size_t line_start = plain.size();
        if (append_plain_line(line, plain)) {
            // A replacement can uncover more markup: text that has passed through two sites has `&lt;b&gt;` for a tag.
            uncovered.assign(plain, line_start);
            plain.resize(line_start);
            append_plain_line(uncovered, plain);
        }
        if (consume(pasted, "\n")) plain += '\n';
    }
    return plain;
}

}  // namespace warpbench
