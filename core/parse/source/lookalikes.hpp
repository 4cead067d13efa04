#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// A character that web pages and word processors put in the place of a plain one.
struct Lookalike {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::string_view name;   ///< "a non-breaking space (U+00A0)"
    std::string_view plain;  ///< It is empty for an invisible character.
};

enum class TextKind : std::uint8_t {
    code,   ///< Look-alikes in its comments and string literals do no harm, and are left alone.
    words,  ///< Flags or a name, in which every look-alike counts.
};

std::vector<Lookalike> find_lookalikes(std::string_view utf8, TextKind kind);
std::string with_plain_characters(std::string_view utf8, TextKind kind);
/// Names each kind of character once: "a curly quote (U+201C) and an en dash (U+2013)".
std::string lookalike_names(std::span<const Lookalike> found);

}  // namespace warpbench
