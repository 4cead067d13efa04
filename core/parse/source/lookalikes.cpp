#include "parse/source/lookalikes.hpp"

#include "parse/lookalike_table.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>
#include <optional>

namespace warpbench {
namespace {

std::optional<Lookalike> lookalike_at(std::string_view text, std::size_t offset) {
    if (is_ascii_byte(text[offset])) return std::nullopt;
    const auto character = decode_character(text.substr(offset));
    if (!character) return std::nullopt;
    const PlainForm* form = find_plain_form(character->code);
    if (form == nullptr) return std::nullopt;
    return Lookalike{offset, character->bytes, form->name, form->in_source};
}

/// Returns the length of the comment that `text` starts with, or 0 when it starts with none.
std::size_t comment_length(std::string_view text) {
    if (text.starts_with("//")) return before(text, "\n").size();
    if (!text.starts_with("/*")) return 0;
    return std::min(before(text.substr(2), "*/").size() + 4, text.size());
}

/// Whether `plain`, which follows `preceding`, opens a literal. After a digit, an apostrophe only groups digits.
bool opens_literal(std::string_view plain, std::string_view preceding) {
    if (plain == "\"") return true;
    return plain == "'" && (preceding.empty() || !is_digit(preceding.back()));
}

}  // namespace

std::vector<Lookalike> find_lookalikes(std::string_view utf8, TextKind kind) {
    const bool is_code = kind == TextKind::code;
    std::vector<Lookalike> found;
    char quote = 0;
    bool opened_by_lookalike = false;
    // A curly quote inside a plainly opened literal is its closing quote only if the line ends without a plain one.
    std::optional<Lookalike> may_close;
    for (std::size_t at = 0; at < utf8.size();) {
        const auto rest = utf8.substr(at);
        const std::size_t comment = is_code && quote == 0 ? comment_length(rest) : 0;
        if (comment > 0) {
            at += comment;
            continue;
        }
        const auto lookalike = lookalike_at(utf8, at);
        const std::string_view plain = lookalike ? lookalike->plain : rest.substr(0, 1);
        const bool matches_quote = quote != 0 && plain.starts_with(quote);
        const bool closes = matches_quote && (!lookalike || opened_by_lookalike);
        if (lookalike && (quote == 0 || closes)) found.push_back(*lookalike);
        if (matches_quote && !closes) may_close = lookalike;

        const bool ends_line = plain == "\n";
        if (ends_line && may_close) found.push_back(*may_close);
        if (ends_line || closes) {
            quote = 0;
            may_close.reset();
        } else if (is_code && quote == 0 && opens_literal(plain, utf8.substr(0, at))) {
            quote = plain.front();
            opened_by_lookalike = lookalike.has_value();
        }

        if (lookalike) {
            at += lookalike->bytes;
        } else {
            const bool escapes_next = quote != 0 && plain == "\\";
            at += escapes_next ? 2U : 1U;
        }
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
