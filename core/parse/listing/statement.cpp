#include "parse/statement.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <functional>

namespace warpbench {
namespace {

/// At commas outside brackets. Indirect branches also part their register from its offset by a space.
std::vector<std::string_view> split_operands(std::string_view text, bool also_at_spaces) {
    std::vector<std::string_view> operands;
    int depth = 0;
    while (!(text = trim(text)).empty()) {
        const auto operand = consume_while(text, [&](char c) {
            if (c == '[' || c == '(' || c == '{') ++depth;
            if (c == ']' || c == ')' || c == '}') --depth;
            return depth > 0 || (c != ',' && (c != ' ' || !also_at_spaces));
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
    return modifiers.empty() ? std::vector<std::string_view>{} : split(modifiers.substr(1), '.');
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
    const auto op = statement.opcode;
    statement.operands =
        split_operands(text, op.starts_with("BRX") || op.starts_with("JMX") || op == "CALL" || op == "RET");
    return statement;
}

}  // namespace warpbench
