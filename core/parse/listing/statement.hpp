#pragma once

#include <string_view>
#include <vector>

namespace warpbench {

/// One PTX or SASS instruction, cut into its parts. They point into the text that was read.
struct Statement {
    std::string_view guard;      ///< "!P0" or "%p1"; empty when it always runs
    std::string_view opcode;     ///< "LDG", "ld"
    std::string_view modifiers;  ///< ".E.64", ".global.f32"
    std::vector<std::string_view> operands;
    std::string_view annotation;  ///< what nvdisasm adds between (*" and "*)

    /// Whether `modifier`, given without its dot, is among the modifiers.
    bool has(std::string_view modifier) const;
    std::vector<std::string_view> modifier_list() const;
    /// The opcode with its modifiers.
    std::string_view mnemonic() const { return {opcode.data(), opcode.size() + modifiers.size()}; }
    /// Returns an empty text when there are too few operands.
    std::string_view operand(std::size_t index) const { return index < operands.size() ? operands[index] : ""; }
};

/// Never fails: text in an unknown form keeps its first word as the opcode and the rest as operands.
Statement parse_statement(std::string_view text);

}  // namespace warpbench
