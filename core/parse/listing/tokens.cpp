#include "parse/listing/tokens.hpp"

#include "support/text.hpp"
#include "support/utf8.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool is_name_char(char c) {
    return is_word_char(c) || c == '$' || c == '%';
}

/// Whether `word` is `prefix` and then a number or `constant`, as in R12 and RZ.
bool is_numbered(std::string_view word, std::string_view prefix, std::string_view constant = {}) {
    return consume(word, prefix) && !word.empty() && (word == constant || std::ranges::all_of(word, is_digit));
}

TokenRole sass_operand_role(std::string_view word) {
    if (is_numbered(word, "R", "Z") || is_numbered(word, "UR", "Z")) return TokenRole::reg;
    if (is_numbered(word, "P", "T") || is_numbered(word, "UP", "T")) return TokenRole::predicate;
    if (word.starts_with("SR") || is_numbered(word, "B") || is_numbered(word, "SB") || word == "c" || word == "PR") {
        return TokenRole::special_register;
    }
    return word == "INF" || word == "QNAN" ? TokenRole::number : TokenRole::plain;
}

TokenRole ptx_operand_role(std::string_view word) {
    if (word.starts_with("$L")) return TokenRole::label;
    if (!consume(word, "%")) return TokenRole::plain;
    if (word == "p" || is_numbered(word, "p")) return TokenRole::predicate;
    return consume_while(word, is_letter).size() <= 2 ? TokenRole::reg : TokenRole::special_register;
}

std::string_view consume_number(std::string_view& line) {
    const bool decimal = !line.starts_with("0x") && !line.starts_with("0f") && !line.starts_with("0d");
    char previous = 0;
    return consume_while(line, [&](char c) {
        const bool exponent_sign = decimal && previous == 'e' && (c == '+' || c == '-');
        previous = c;
        return is_word_char(c) || (decimal && c == '.') || exponent_sign;
    });
}

}  // namespace

std::vector<Token> tokenize(std::string_view line, ListingLanguage language) {
    if (trim(line).ends_with(':') && !contains(trim(line), " ")) return {{line, TokenRole::label}};

    std::vector<Token> tokens;
    const auto take = [&](std::size_t length, TokenRole role) {
        tokens.push_back({line.substr(0, length), role});
        line.remove_prefix(tokens.back().text.size());
    };
    const auto length_from = [&line](std::size_t start, auto accept) {
        auto rest = line.substr(start);
        return start + consume_while(rest, accept).size();
    };
    bool expect_opcode = true;
    while (!line.empty()) {
        const char c = line.front();
        if (line.starts_with("//")) {
            take(line.size(), TokenRole::comment);
        } else if (line.starts_with("`(")) {
            take(before(line, ")").size() + 1, TokenRole::label);
        } else if (line.starts_with(".L_")) {
            take(length_from(1, is_word_char), TokenRole::label);
        } else if (line.starts_with("(*\"") || line.starts_with("\"*)")) {
            take(length_from(3, is_word_char), TokenRole::comment);
        } else if (c == '@') {
            take(length_from(1, [](char next) { return next == '!' || is_name_char(next); }), TokenRole::predicate);
        } else if (c == '.') {
            take(length_from(1, [](char next) { return is_word_char(next) || next == ':'; }),
                 expect_opcode ? TokenRole::directive : TokenRole::modifier);
            expect_opcode = false;
        } else if (is_digit(c)) {
            tokens.push_back({consume_number(line), TokenRole::number});
        } else if (is_name_char(c)) {
            const auto word = line.substr(0, length_from(0, is_name_char));
            const auto role = language == ListingLanguage::sass ? sass_operand_role(word) : ptx_operand_role(word);
            const bool is_opcode = expect_opcode && c != '%';
            take(word.size(), is_opcode ? TokenRole::opcode : role);
            expect_opcode = false;
        } else {
            if (c == ';') expect_opcode = true;
            // A multi-byte character stays in one token.
            take(length_from(1, [](char next) { return is_space(next) || !is_ascii_byte(next); }), TokenRole::plain);
        }
    }
    return tokens;
}

std::string_view register_in(const Token& token) {
    std::string_view name = token.text;
    consume_while(name, [](char c) { return c == '@' || c == '!'; });
    return token.role == TokenRole::reg || token.role == TokenRole::predicate ? name : "";
}

}  // namespace warpbench
