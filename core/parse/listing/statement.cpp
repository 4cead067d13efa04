#include "parse/listing/statement.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// Splits at commas outside brackets. An indirect branch is also split at the space between its register and offset.
std::vector<std::string_view> split_operands(std::string_view text, std::string_view opcode) {
    const bool also_at_spaces =
        opcode.starts_with("BRX") || opcode.starts_with("JMX") || opcode == "CALL" || opcode == "RET";
    std::vector<std::string_view> operands;
    int depth = 0;
    for (text = trim(text); !text.empty(); text = trim(text)) {
        const auto operand = consume_while(text, [&](char c) {
            if (c == '[' || c == '(' || c == '{') ++depth;
            if (c == ']' || c == ')' || c == '}') --depth;
            const bool is_separator = c == ',' || (c == ' ' && also_at_spaces);
            return depth > 0 || !is_separator;
        });
        operands.push_back(trim(operand));
        consume(text, ",");
    }
    return operands;
}

}  // namespace

bool Statement::has(std::string_view modifier) const {
    for (std::string_view rest = modifiers; consume(rest, ".");) {
        if (consume_while(rest, [](char c) { return c != '.'; }) == modifier) return true;
    }
    return false;
}

std::vector<std::string_view> Statement::modifier_list() const {
    if (modifiers.empty()) return {};
    return split(modifiers.substr(1), '.');
}

Statement parse_statement(std::string_view text) {
    Statement statement;
    // Before sm_70, two instructions that issue together share a pair of braces.
    text = trim(text);
    if (consume(text, "{")) text = trim(text);
    if (std::ranges::count(text, '}') > std::ranges::count(text, '{') && text.ends_with('}')) text.remove_suffix(1);
    statement.annotation = before(after(text, "(*\""), "\"*)");
    text = trim(before(text, "(*\""));

    if (consume(text, "@")) statement.guard = consume_while(text, std::not_fn(is_space));
    text = trim(text);
    auto mnemonic = consume_while(text, [](char c) { return is_word_char(c) || c == '.' || c == ':'; });
    statement.opcode = consume_while(mnemonic, [](char c) { return c != '.'; });
    statement.modifiers = mnemonic;
    statement.operands = split_operands(text, statement.opcode);
    return statement;
}

}  // namespace warpbench
