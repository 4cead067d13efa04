#include "parse/lookalike_table.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace warpbench {
namespace {

struct NamedLookalike {
    char32_t code;
    std::string_view name;
    std::string_view plain;
    std::string_view plain_in_log{};  ///< It is empty where a log takes `plain` too.
};

constexpr auto named_lookalikes = std::to_array<NamedLookalike>({
    // A file in Windows-1252 is read as Latin-1, which has control characters in these five places.
    {0x0091, "a curly quote", "'"},
    {0x0092, "a curly quote", "'"},
    {0x0093, "a curly quote", "\""},
    {0x0094, "a curly quote", "\""},
    {0x0096, "an en dash", "-"},

    {0x00A0, "a non-breaking space", " "},
    {0x00AB, "a guillemet", "<<", "\""},
    {0x00AD, "a soft hyphen", ""},
    {0x00B4, "an acute accent", "'"},
    {0x00BB, "a guillemet", ">>", "\""},
    {0x2000, "an en quad", " "},
    {0x2001, "an em quad", " "},
    {0x2002, "an en space", " "},
    {0x2003, "an em space", " "},
    {0x2004, "a three-per-em space", " "},
    {0x2005, "a four-per-em space", " "},
    {0x2006, "a six-per-em space", " "},
    {0x2007, "a figure space", " "},
    {0x2008, "a punctuation space", " "},
    {0x2009, "a thin space", " "},
    {0x200A, "a hair space", " "},
    {0x200B, "a zero-width space", ""},
    {0x200C, "a zero-width non-joiner", ""},
    {0x200D, "a zero-width joiner", ""},
    {0x200E, "a left-to-right mark", ""},
    {0x200F, "a right-to-left mark", ""},
    {0x2010, "a typographic hyphen", "-"},
    {0x2011, "a non-breaking hyphen", "-"},
    {0x2013, "an en dash", "-"},
    {0x2014, "an em dash", "--"},
    {0x2018, "a curly quote", "'"},
    {0x2019, "a curly quote", "'"},
    {0x201A, "a low curly quote", "'"},
    {0x201B, "a reversed curly quote", "'"},
    {0x201C, "a curly quote", "\""},
    {0x201D, "a curly quote", "\""},
    {0x201E, "a low curly quote", "\""},
    {0x201F, "a reversed curly quote", "\""},
    {0x2026, "an ellipsis", "..."},
    {0x2028, "a line separator", " ", "\r"},
    {0x2029, "a paragraph separator", " ", "\r"},
    {0x202F, "a narrow non-breaking space", " "},
    {0x2032, "a prime", "'"},
    {0x2033, "a double prime", "\""},
    {0x2060, "a word joiner", ""},
    {0x2212, "a minus sign", "-"},
    {0x2217, "an asterisk operator", "*"},
    {0x2502, "a box-drawing line", "|"},
    {0x2503, "a box-drawing line", "|"},
    {0x3000, "an ideographic space", " "},
    {0xFEFF, "a stray byte order mark", ""},
    {0xFF08, "a full-width parenthesis", "("},
    {0xFF09, "a full-width parenthesis", ")"},
    {0xFF0C, "a full-width comma", ","},
    {0xFF1B, "a full-width semicolon", ";"},
});

std::string name_with_code(std::string_view name, char32_t code) {
    constexpr char32_t last_windows_byte = 0x9F;
    const auto number = static_cast<std::uint32_t>(code);
    if (code <= last_windows_byte) return fmt::format("{} (byte 0x{:02X})", name, number);
    return fmt::format("{} (U+{:04X})", name, number);
}

std::map<char32_t, PlainForm> make_lookalike_table() {
    std::map<char32_t, PlainForm> forms;
    for (char32_t ascii = U'!'; ascii <= U'~'; ++ascii) {
        if (is_word_char(static_cast<char>(ascii))) continue;
        const char32_t code = ascii + full_width_offset;
        const std::string plain(1, static_cast<char>(ascii));
        forms[code] = PlainForm{name_with_code("a full-width character", code), plain, plain};
    }
    for (const NamedLookalike& each : named_lookalikes) {
        const std::string_view in_log = each.plain_in_log.empty() ? each.plain : each.plain_in_log;
        forms[each.code] =
            PlainForm{name_with_code(each.name, each.code), std::string(each.plain), std::string(in_log)};
    }
    return forms;
}

}  // namespace

const std::map<char32_t, PlainForm>& lookalike_table() {
    static const auto forms = make_lookalike_table();
    return forms;
}

const PlainForm* find_plain_form(char32_t code) {
    const auto& forms = lookalike_table();
    const auto found = forms.find(code);
    return found == forms.end() ? nullptr : &found->second;
}

}  // namespace warpbench
