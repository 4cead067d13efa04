#pragma once

#include <map>
#include <string>

namespace warpbench {

/// What to put in the place of a character that a web page, a word processor or a terminal made of a plain one.
struct PlainForm {
    std::string name;       ///< "a non-breaking space (U+00A0)"
    std::string in_source;  ///< It is empty for an invisible character.
    /// It differs from `in_source` only for guillemets, which become quotes, and line separators, which become CR.
    std::string in_log;
};

/// Unicode has a full-width form of each visible ASCII character, at this distance from it.
constexpr char32_t full_width_offset = 0xFEE0;

/// Every look-alike character, by code point. The readers of sources and of logs share this table. Full-width letters,
/// digits and underscores are not in it, because they are legal in identifiers.
const std::map<char32_t, PlainForm>& lookalike_table();

/// Returns null when the character is no look-alike.
const PlainForm* find_plain_form(char32_t code);

}  // namespace warpbench
