#pragma once

#include "model/listing.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpbench {

/// What a piece of a listing is. Front ends choose the colour.
enum class TokenRole : std::uint8_t {
    plain,
    opcode,
    modifier,
    reg,
    predicate,
    special_register,
    number,
    label,
    directive,
    comment,
};

struct Token {
    std::string_view text;
    TokenRole role = TokenRole::plain;
};

/// Splits one line of PTX or SASS. The tokens, joined, are the line.
std::vector<Token> tokenize(std::string_view line, ListingLanguage language);

/// Returns the register or predicate that a token names, without a guard's @ and !. It is empty for other tokens.
std::string_view register_in(const Token& token);

}  // namespace warpbench
