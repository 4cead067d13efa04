#include "parse/pasted_text.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace warpbench {
namespace {

using namespace std::string_view_literals;

constexpr auto npos = std::string_view::npos;

/// The ASCII that a character stands in for.
std::optional<std::string_view> plain_form(unsigned code) {
    static constexpr auto ascii = [] {
        std::array<char, 128> all{};
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<char>(i);
        return all;
    }();
    if (code >= 0xFF01 && code <= 0xFF5E) code -= 0xFEE0;  // full width
    if (code == '\n') return "\r";
    if (code < ascii.size()) return std::string_view(&ascii[code], 1);
    if (code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x3000) return " ";
    if (code == 0xAD || (code >= 0x200B && code <= 0x200F) || code == 0x2060 || code == 0xFEFF) return "";
    if (code == 0xB4 || (code >= 0x2018 && code <= 0x201B) || code == 0x2032) return "'";
    if (code == 0xAB || code == 0xBB || (code >= 0x201C && code <= 0x201F) || code == 0x2033) return "\"";
    if (code == 0x2028 || code == 0x2029) return "\r";
    if (code == 0x2502 || code == 0x2503) return "|";
    return std::nullopt;
}

// Each reader below gets the text by reference, and what it has consumed counts only if it returns a replacement.

std::optional<std::string_view> read_character(std::string_view& text) {
    // UTF-8 that was once read as Windows-1252.
    if (consume(text, "\u00E2\u20AC\u02DC") || consume(text, "\u00E2\u20AC\u2122")) return "'";
    if (consume(text, "\u00C2\u00A0")) return " ";
    const unsigned lead = static_cast<unsigned char>(text.front());
    const std::size_t length = lead < 0xE0 ? 2 : 3;
    if (lead < 0xC2 || lead > 0xEF || text.size() < length) return std::nullopt;
    unsigned code = lead & (length == 2 ? 0x1FU : 0x0FU);
    for (const char c : text.substr(1, length - 1)) {
        const unsigned byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0U) != 0x80) return std::nullopt;
        code = (code << 6U) | (byte & 0x3FU);
    }
    text.remove_prefix(length);
    return plain_form(code);
}

std::optional<std::string_view> read_colour(std::string_view& text) {
    static constexpr std::array escapes{"\x1B"sv, "^["sv,      "\\x1b"sv,  "\\x1B"sv, "\\033"sv,
                                        "\\e"sv,  "\\u001b"sv, "\u241B"sv, "\uFFFD"sv};
    const bool escaped = std::ranges::any_of(escapes, [&](auto escape) { return consume(text, escape); });
    if (escaped && consume(text, "(B")) return "";
    if (!consume(text, "[")) return std::nullopt;
    const auto parameters = consume_while(text, [](char c) { return is_digit(c) || c == ';' || c == '?'; });
    // A clipboard may drop the escape character and leave the rest.
    const bool ends = escaped ? !text.empty() && is_letter(text.front()) : !parameters.empty() && text.starts_with('m');
    if (!ends) return std::nullopt;
    text.remove_prefix(1);
    return "";
}

/// HTML or BBCode. Only known names count, since templates and `cmem[0]` have the same brackets.
std::optional<std::string_view> read_tag(std::string_view& text) {
    static constexpr std::array inline_tags{"a"sv,    "b"sv,    "i"sv,     "u"sv,    "em"sv,      "strong"sv,
                                            "tt"sv,   "span"sv, "font"sv,  "code"sv, "codebox"sv, "mark"sv,
                                            "samp"sv, "wbr"sv,  "color"sv, "size"sv, "url"sv};
    static constexpr std::array block_tags{"br"sv, "p"sv,  "div"sv,   "pre"sv,       "li"sv,
                                           "tr"sv, "td"sv, "quote"sv, "blockquote"sv};
    constexpr std::size_t longest = 400;
    const bool is_html = text.front() == '<';
    if (!is_html && text.front() != '[') return std::nullopt;
    text.remove_prefix(1);
    consume(text, "/");
    const auto written = consume_while(text, is_letter);
    // <B> is more likely a template's argument.
    const std::string name = is_html && written.size() == 1 ? std::string(written) : to_lower(written);
    const bool is_block = std::ranges::find(block_tags, name) != block_tags.end();
    if (!is_block && std::ranges::find(inline_tags, name) == inline_tags.end()) return std::nullopt;
    const auto end = text.substr(0, longest).find_first_of(is_html ? "<>" : "[]");
    if (end == npos || text[end] == '<' || text[end] == '[') return std::nullopt;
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
    return code && consume(text, ";") ? plain_form(*code) : std::nullopt;
}

/// Whether the `\n` in a line are line ends, and not parts of a path such as C:\new.
bool is_string_literal(std::string_view line) {
    int count = 0;
    for (auto at = line.find("\\n"); at != npos; at = line.find("\\n", at + 2), ++count) {
        const auto rest = line.substr(at + 2);
        if (rest.empty() || (!is_letter(rest.front()) && rest.front() != '_')) return true;
        if (rest.starts_with("ptxas") || rest.starts_with("nvlink") || rest.starts_with("info ")) return true;
    }
    return count >= 2 && !contains(line, ":\\");
}

std::optional<std::string_view> read_escape(std::string_view& text, bool in_literal) {
    if (!consume(text, "\\") || text.empty()) return std::nullopt;
    if (in_literal) {
        if (text.starts_with("\\n") && is_string_literal(text.substr(0, 8))) text.remove_prefix(1);
        if (consume(text, "n") || consume(text, "r")) return "\r";
        if (consume(text, "t")) return " ";
        if (consume(text, "\\")) return "\\";
        if (text.size() > 4 && consume(text, "u")) {
            const auto code = parse_number<unsigned>(text.substr(0, 4), 16);
            text.remove_prefix(4);
            return code ? plain_form(*code) : std::nullopt;
        }
    }
    // Markdown's escapes, and those of quotes.
    const auto escaped = text.substr(0, 1);
    text.remove_prefix(1);
    return contains("_[]*<>+#'\"", escaped) ? std::optional(escaped) : std::nullopt;
}

void append_plain_line(std::string_view line, std::string& plain) {
    const bool in_literal = is_string_literal(line);
    const auto attempt = [&](auto read) {
        auto rest = line;
        const auto replacement = read(rest);
        if (!replacement) return false;
        plain += *replacement;
        line = rest;
        return true;
    };
    const auto is_ordinary = [](char c) {
        return static_cast<unsigned char>(c) < 0x80 && c != '\x1B' && c != '^' && c != '\\' && c != '[' && c != '<' &&
               c != '&';
    };
    for (plain += consume_while(line, is_ordinary); !line.empty(); plain += consume_while(line, is_ordinary)) {
        if (attempt(read_colour) || attempt(read_character) || attempt(read_tag) || attempt(read_entity) ||
            attempt([&](std::string_view& text) { return read_escape(text, in_literal); })) {
            continue;
        }
        plain += line.front();
        line.remove_prefix(1);
    }
}

std::string without_one_layer(std::string_view pasted) {
    std::string plain;
    plain.reserve(pasted.size());
    while (!pasted.empty()) {
        append_plain_line(consume_while(pasted, [](char c) { return c != '\n'; }), plain);
        if (consume(pasted, "\n")) plain += '\n';
    }
    return plain;
}

}  // namespace

std::string plain_text(std::string_view pasted) {
    // Text that has passed through two sites has its tags and entities escaped in turn.
    return without_one_layer(without_one_layer(pasted));
}

}  // namespace warpbench
