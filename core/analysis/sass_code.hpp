#pragma once

#include "analysis/outline.hpp"
#include "analysis/register_use.hpp"

namespace warpbench {

enum class OperandKind : std::uint8_t { reg, predicate, immediate, constant, memory, label, special };
OperandKind kind_of_operand(std::string_view operand);

/// A SASS address such as [R2.64+0x10].
struct Address {
    std::string_view base;  ///< all but the offset: "R2.64", "R4+UR5"; empty for an absolute address
    std::int64_t offset = 0;
};

struct Instruction : Statement {
    const ListingRow* row = nullptr;
    InstructionClass kind = InstructionClass::unknown;
    RegisterUses registers{};

    /// Whether it is a plain load of data. An atomic or the load of a constant is not.
    bool is_load() const;
    bool is_store() const;
    bool is_call() const;
    /// Returns the address of the last operand that is in memory.
    std::optional<Address> address() const;
    /// The label or symbol that it names; empty if none.
    std::string_view label() const;
    bool writes(Register reg) const;
};

/// One section of a SASS listing as data, which points into that section. It has every instruction but the padding,
/// even one whose opcode is unknown.
struct SassCode {
    SassCode(const ListingSection& listed, Target target);

    const ListingSection* section;
    std::vector<Instruction> instructions;
    Outline outline;
    /// Whether every branch has known targets.
    bool flow_is_complete = true;

    std::optional<std::size_t> instruction_at(std::uint32_t address) const;
    /// The label of the function that an instruction is in: the section's name, or that of a callee's copy.
    std::string_view function_at(std::size_t instruction) const;

private:
    FlowStep step_of(const Instruction& instruction, const Labels& labels);

    std::map<std::size_t, std::string_view> function_starts_;
};

}  // namespace warpbench
