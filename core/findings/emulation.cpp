#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A number format whose header converts in software where the target has no instruction.
struct EmulatedFormat {
    std::string_view header;
    std::string_view name;
    std::string_view ptx_type;  ///< what the instructions' types have in common
    int first_target = 0;
    std::string_view advice;
};

constexpr auto emulated_formats = std::to_array<EmulatedFormat>({
    {"cuda_fp8.hpp", "FP8", "x2", 89,
     "Build for sm_89 or later, and convert with __NV_SATFINITE from float or half. On older targets, use 8-bit "
     "integers, or E5M2, which is the upper byte of a half."},
    {"cuda_fp6.hpp", "FP6", "x2", 100,
     "Build for sm_100a, sm_120a or another target with a suffix, or use a lookup table."},
    {"cuda_fp4.hpp", "FP4", "x2", 100,
     "Build for sm_100a, sm_120a or another target with a suffix, or use a lookup table."},
    {"cuda_bf16.hpp", "bfloat16", "bf16", 80, "Build for sm_80 or later, or use half."},
});

/// A PTX instruction that ptxas emulates with other instructions, on `first_target` and later targets.
struct RetiredInstruction {
    std::string_view opcode;
    std::string_view modifier;
    int first_target = 0;
    std::string_view name;
    std::string_view advice;
};

constexpr auto retired_instructions = std::to_array<RetiredInstruction>({
    {"mma", "s4", 90, "a 4-bit integer mma", "Widen the operands to 8 bits once, when they are loaded."},
    {"mma", "u4", 90, "a 4-bit integer mma", "Widen the operands to 8 bits once, when they are loaded."},
    {"wmma", "s4", 90, "a 4-bit integer mma", "Widen the operands to 8 bits once, when they are loaded."},
    {"wmma", "u4", 90, "a 4-bit integer mma", "Widen the operands to 8 bits once, when they are loaded."},
});

/// Packing and unpacking take a few instructions on any target, so a shorter conversion is not done in software.
constexpr std::size_t least_software_steps = 10;

void add_formats(const ExaminedFunction& subject, std::vector<Finding>& findings) {
    const Target target = subject.build.config.target;
    for (const EmulatedFormat& format : emulated_formats) {
        const auto is_in_header = [&](const PtxInstruction& i) {
            return subject.innermost_file(i).ends_with(format.header);
        };
        for (const auto& [statement, steps] : subject.parts(is_in_header)) {
            const auto is_native = [&](const PtxInstruction* i) { return contains(i->modifiers, format.ptx_type); };
            const auto is_test = [](const PtxInstruction* i) { return i->opcode == "setp"; };
            if (steps.size() < least_software_steps || std::ranges::any_of(steps, is_native) ||
                std::ranges::none_of(steps, is_test))
                continue;
            const auto evidence = subject.matching(statement, [](const Instruction& i) {
                return i.kind == InstructionClass::integer || i.kind == InstructionClass::control;
            });
            if (evidence.empty()) continue;
            const bool matters = subject.any_of(steps, &PtxContext::is_in_main_work);
            Finding found =
                subject.finding(FindingId::emulated_instruction, evidence, matters ? Concern::warning : Concern::note);
            found.message = fmt::format("the {} conversion{} is done in software, because {} has no instruction for {}",
                                        format.name, loop_text(found.loop_depth), target.name(),
                                        target.number < format.first_target ? "it" : "this form of it");
            found.advice = format.advice;
            findings.push_back(std::move(found));
        }
    }
}

void add_retired(const ExaminedFunction& subject, std::vector<Finding>& findings) {
    const Target target = subject.build.config.target;
    for (const RetiredInstruction& retired : retired_instructions) {
        if (target.number < retired.first_target) continue;
        const PtxInstructions uses = subject.in_ptx([&retired](const PtxInstruction& i) {
            return i.opcode == retired.opcode && i.has(retired.modifier) && !i.has("load");
        });
        const auto evidence =
            subject.matching(uses, [](const Instruction& i) { return i.kind != InstructionClass::move; });
        if (evidence.empty()) continue;
        const bool matters = subject.any_of(uses, &PtxContext::is_in_main_work);
        Finding found =
            subject.finding(FindingId::emulated_instruction, evidence, matters ? Concern::warning : Concern::note);
        found.message = fmt::format("{}{} is done in software, because {} has no instruction for it", retired.name,
                                    loop_text(found.loop_depth), target.name());
        found.advice = retired.advice;
        findings.push_back(std::move(found));
    }
}

}  // namespace

std::vector<Finding> find_emulation(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    add_formats(subject, findings);
    add_retired(subject, findings);
    return findings;
}

}  // namespace warpbench
