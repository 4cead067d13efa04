#include "parse/lookalikes.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

namespace warpbench {
namespace {

struct Entry {
    std::string_view character;
    std::string_view name;
    std::string_view plain;
};

constexpr auto table = std::to_array<Entry>({
    {"\u00A0", "a non-breaking space (U+00A0)", " "},
    {"\u202F", "a narrow non-breaking space (U+202F)", " "},
    {"\u2002", "an en space (U+2002)", " "},
    {"\u2003", "an em space (U+2003)", " "},
    {"\u2007", "a figure space (U+2007)", " "},
    {"\u2009", "a thin space (U+2009)", " "},
    {"\u3000", "an ideographic space (U+3000)", " "},
    {"\u200B", "a zero-width space (U+200B)", ""},
    {"\u200C", "a zero-width non-joiner (U+200C)", ""},
    {"\u200D", "a zero-width joiner (U+200D)", ""},
    {"\u200E", "a left-to-right mark (U+200E)", ""},
    {"\u2060", "a word joiner (U+2060)", ""},
    {"\uFEFF", "a stray byte order mark (U+FEFF)", ""},
    {"\u00AD", "a soft hyphen (U+00AD)", ""},
    {"\u201C", "a curly quote (U+201C)", "\""},
    {"\u201D", "a curly quote (U+201D)", "\""},
    {"\u201E", "a low curly quote (U+201E)", "\""},
    {"\u2033", "a double prime (U+2033)", "\""},
    {"\u2018", "a curly quote (U+2018)", "'"},
    {"\u2019", "a curly quote (U+2019)", "'"},
    {"\u2010", "a typographic hyphen (U+2010)", "-"},
    {"\u2011", "a non-breaking hyphen (U+2011)", "-"},
    {"\u2013", "an en dash (U+2013)", "-"},
    {"\u2014", "an em dash (U+2014)", "--"},
    {"\u2212", "a minus sign (U+2212)", "-"},
    {"\u2217", "an asterisk operator (U+2217)", "*"},
    {"\u2026", "an ellipsis (U+2026)", "..."},
    {"\u00AB", "a guillemet (U+00AB)", "<<"},
    {"\u00BB", "a guillemet (U+00BB)", ">>"},
    {"\uFF08", "a full-width parenthesis (U+FF08)", "("},
    {"\uFF09", "a full-width parenthesis (U+FF09)", ")"},
    {"\uFF0C", "a full-width comma (U+FF0C)", ","},
    {"\uFF1B", "a full-width semicolon (U+FF1B)", ";"},
    // A file in Windows-1252 is read as Latin-1, which has control characters in these places.
    {"\xC2\x91", "a curly quote (byte 0x91)", "'"},
    {"\xC2\x92", "a curly quote (byte 0x92)", "'"},
    {"\xC2\x93", "a curly quote (byte 0x93)", "\""},
    {"\xC2\x94", "a curly quote (byte 0x94)", "\""},
    {"\xC2\x96", "an en dash (byte 0x96)", "-"},
});

const Entry* entry_at(std::string_view text) {
    if (static_cast<unsigned char>(text.front()) < 0xC2) return nullptr;
    const auto* found = std::ranges::find_if(table, [text](const Entry& e) { return text.starts_with(e.character); });
    return found == table.end() ? nullptr : found;
}

/// The length of the comment that `text` starts with, or 0.
std::size_t comment_length(std::string_view text) {
    if (text.starts_with("//")) return before(text, "\n").size();
    return text.starts_with("/*") ? std::min(before(text.substr(2), "*/").size() + 4, text.size()) : 0;
}

}  // namespace

std::vector<Lookalike> find_lookalikes(std::string_view utf8, TextKind kind) {
    std::vector<Lookalike> found;
    char quote = 0;
    bool opened_by_lookalike = false;
    std::optional<Lookalike> may_close;  // a literal that was opened with a plain quote
    for (std::size_t at = 0; at < utf8.size();) {
        const auto rest = utf8.substr(at);
        if (const auto comment = kind == TextKind::code && quote == 0 ? comment_length(rest) : 0; comment > 0) {
            at += comment;
            continue;
        }
        const Entry* entry = entry_at(rest);
        const auto plain = entry != nullptr ? entry->plain : rest.substr(0, 1);
        const bool closes = quote != 0 && plain.starts_with(quote);
        if (entry != nullptr) {
            const Lookalike here{at, entry->character.size(), entry->name, entry->plain};
            if (quote == 0 || (closes && opened_by_lookalike)) found.push_back(here);
            if (closes && !opened_by_lookalike) may_close = here;
        }
        if (plain == "\n" && may_close) found.push_back(*may_close);
        if (plain == "\n" || (closes && (entry == nullptr || opened_by_lookalike))) {
            quote = 0;
            may_close.reset();
        } else if (kind == TextKind::code && quote == 0 &&
                   (plain == "\"" || (plain == "'" && (at == 0 || !is_digit(utf8[at - 1]))))) {
            std::tie(quote, opened_by_lookalike) = std::pair(plain.front(), entry != nullptr);
        }
        at += entry != nullptr ? entry->character.size() : (quote != 0 && plain == "\\" ? 2 : 1);
    }
    return found;
}

std::string with_plain_characters(std::string_view utf8, TextKind kind) {
    std::string text;
    std::size_t copied = 0;
    for (const Lookalike& each : find_lookalikes(utf8, kind)) {
        text.append(utf8.substr(copied, each.offset - copied)).append(each.plain);
        copied = each.offset + each.bytes;
    }
    return text.append(utf8.substr(copied));
}

std::string lookalike_names(std::span<const Lookalike> found) {
    std::vector<std::string> names;
    for (const Lookalike& each : found) {
        if (std::ranges::count(names, each.name) == 0) names.emplace_back(each.name);
    }
    return join_with_and(names);
}

}  // namespace warpbench
