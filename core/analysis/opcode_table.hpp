#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpbench {

enum class InstructionClass : std::uint8_t {
    fp32,
    fp64,
    fp16,
    tensor,
    special_function,
    conversion,
    integer,
    move,
    uniform,
    global_memory,  ///< with generic addresses, which may also lead to shared or local memory
    shared_memory,
    local_memory,
    constant_memory,
    texture,
    warp,
    barrier,
    control,
    other,
    unknown,
};
constexpr std::size_t instruction_class_count = static_cast<std::size_t>(InstructionClass::unknown) + 1;

/// The name in JSON, such as "global_memory".
std::string_view to_string(InstructionClass kind);
/// The name that people read, such as "Global memory".
std::string_view title_of(InstructionClass kind);

/// Which operands an opcode writes, and how many registers each spans.
enum class OperandShape : std::uint8_t {
    plain,       ///< a result of one register, with any predicates that stand next to it
    sized,       ///< the same, but a 64-bit modifier makes every operand a pair
    pairs,       ///< every operand is a pair
    compare,     ///< two predicates
    convert,     ///< the types among the modifiers give the widths
    multiply,    ///< IMAD, whose .WIDE and .HI forms take pairs
    matrix,      ///< the shape and the types give the widths
    load,        ///< a result and an address; the modifiers give the width of the data
    store,       ///< the same with no result
    no_result,   ///< reads single registers
    irregular,   ///< known, but in a way of its own
    unmodelled,  ///< may use more registers than it names
};

struct OpcodeFacts {
    InstructionClass kind = InstructionClass::unknown;
    OperandShape shape = OperandShape::unmodelled;
};

/// Looks up a SASS opcode of sm_50 to sm_121. An opcode that is not in the table is unknown and unmodelled.
OpcodeFacts sass_opcode_facts(std::string_view opcode);

}  // namespace warpbench
