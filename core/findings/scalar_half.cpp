#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool is_float_arithmetic(const PtxInstruction& instruction) {
    return is_one_of(instruction.opcode, {"add", "sub", "mul", "fma", "min", "max"});
}

bool works_on_one_half(const PtxInstruction& instruction) {
    return is_float_arithmetic(instruction) && (instruction.has("f16") || instruction.has("bf16")) &&
           !instruction.has("f32");
}

/// Whether a half-precision instruction selects one half of a register. The compiler also uses such instructions to
/// load a constant, and they then select none.
bool uses_one_lane(const Instruction& instruction) {
    const auto& text = instruction.row->text;
    return instruction.opcode.starts_with('H') && (contains(text, ".H0_H0") || contains(text, ".H1_H1"));
}

/// Elements that are looked up by loaded indices have no neighbours to share an instruction with.
bool works_on_a_gathered_half(const PtxInstruction& instruction, const PtxValues& values) {
    const auto reads_memory = [](const PtxInstruction* i) { return i->reads_memory(); };
    return std::ranges::any_of(instruction.sources(), [&](std::string_view name) {
        const PtxInstruction* load = values.only_definition(name);
        if (load == nullptr || !load->reads_memory()) return false;
        // An index that a whole warp shares only chooses a row.
        const auto steps = values.slice(ptx_address(load->memory_operand()).first, &PtxInstruction::reads_memory);
        const auto is_thread = [](const PtxInstruction* i) { return i->operand(1) == "%tid.x"; };
        return std::ranges::any_of(steps, reads_memory) && std::ranges::none_of(steps, is_thread);
    });
}

}  // namespace

std::vector<Finding> find_scalar_halves(const ExaminedFunction& subject) {
    const PtxInstructions scalar = subject.in_ptx([&subject](const PtxInstruction& i) {
        return works_on_one_half(i) && !works_on_a_gathered_half(i, subject.context_of(i).values);
    });
    const auto evidence = subject.matching(scalar, uses_one_lane);
    if (evidence.empty()) return {};
    const auto count_with = [&subject](std::string_view type) {
        return subject
            .in_ptx([type](const PtxInstruction& i) { return is_float_arithmetic(i) && contains(i.modifiers, type); })
            .size();
    };
    // Beside much float arithmetic, scalar half arithmetic is only a last step. Beside packed arithmetic, it handles
    // the last element of an odd length.
    const bool matters =
        2 * scalar.size() >= count_with(".f32") && subject.any_of(scalar, &PtxContext::is_in_main_work);
    Concern concern = matters ? Concern::warning : Concern::note;
    if (count_with("f16x2") > 0) concern = Concern::deliberate;
    Finding found = subject.finding(FindingId::scalar_half, evidence, concern);
    const bool is_bfloat = scalar.front()->has("bf16");
    found.message = fmt::format("{} arithmetic{} uses only one of the two lanes of each instruction",
                                is_bfloat ? "bfloat16" : "half", loop_text(found.loop_depth));
    found.advice =
        fmt::format("Let each thread work on two neighbouring elements as one {}, with __hfma2 and the like.",
                    is_bfloat ? "__nv_bfloat162" : "__half2");
    return {found};
}

}  // namespace warpbench
