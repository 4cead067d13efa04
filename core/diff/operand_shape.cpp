#include "diff/operand_shape.hpp"

namespace warpbench {

std::string operand_shape(std::string_view operand, const KernelImage& image, const NameMapper& rename) {
    if (const auto constant = constant_operand(operand); constant && constant->bank == 4 && constant->offset) {
        const std::int64_t within = *constant->offset % 8;
        if (const auto symbol = image.addresses.find(*constant->offset - within); symbol != image.addresses.end()) {
            return fmt::format("{}&{}+{}{}", before(operand, "c["), rename(symbol->second), within,
                               operand.substr(operand.rfind(']') + 1));
        }
    }
    std::string shape;
    bool in_expression = false;
    while (!operand.empty()) {
        const auto word = consume_while(
            operand, [in_expression](char c) { return is_word_char(c) || (in_expression && (c == '$' || c == '.')); });
        if (word.empty()) {
            if (consume(operand, ".reuse") || consume(operand, " ")) continue;
            in_expression = in_expression || operand.front() == '(';
            shape += operand.front();
            operand.remove_prefix(1);
        } else if (in_expression && !is_digit(word.front()) && word != "srel" && word != ".") {
            shape += rename(word);
        } else if (Register::parse(word)) {
            auto name = word;
            shape += consume_while(name, is_letter);
        } else {
            shape += word;
        }
    }
    return shape;
}

}  // namespace warpbench
