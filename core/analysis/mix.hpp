#pragma once

#include "analysis/sass_code.hpp"

namespace warpbench {

/// Counts instructions as they stand in the code, and not as often as they run.
struct Mix {
    std::array<int, instruction_class_count> by_class{};
    std::map<std::pair<InstructionClass, std::string>, int> by_opcode{};
    int total = 0;

    void add(const Instruction& instruction);
    int of(InstructionClass kind) const { return by_class.at(static_cast<std::size_t>(kind)); }
    /// The classes that occur, the commonest first.
    std::vector<InstructionClass> classes() const;
    /// Lists the opcodes of one class, as in "16 LDG, 2 STG".
    std::string opcodes_text(InstructionClass kind) const;
};

struct LoopMix {
    std::size_t header = 0;   ///< the index of its first instruction
    std::size_t closing = 0;  ///< the index of its last branch back, which has the line of the loop's condition
    int depth = 1;
    Mix mix{};  ///< It includes the instructions of inner loops.
};

/// Counts a whole section, with the copies of callees that it holds.
Mix mix_of(const SassCode& code);
std::vector<LoopMix> loop_mixes(const SassCode& code);

}  // namespace warpbench
