#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// One kind of exact arithmetic that the compiler uses unless a flag turns it off.
struct ExactMath {
    std::string_view name;
    std::string_view flag;
    bool CodeOptions::* is_enabled;
    bool (*in_ptx)(const PtxInstruction&);
    bool (*in_sass)(const Instruction&);
};

bool is_exact_ptx_division(const PtxInstruction& instruction) {
    return (instruction.opcode == "div" || instruction.opcode == "rcp") && instruction.has("rn");
}

bool is_part_of_exact_division(const Instruction& instruction) {
    if (instruction.opcode == "FCHK" || (instruction.opcode == "MUFU" && instruction.has("RCP"))) return true;
    return contains(instruction.label(), "f32_slowpath") && !contains(instruction.label(), "sqrt");
}

bool is_exact_ptx_root(const PtxInstruction& instruction) {
    return instruction.opcode == "sqrt" && instruction.has("rn");
}

bool is_part_of_exact_root(const Instruction& instruction) {
    return (instruction.opcode == "MUFU" && instruction.has("RSQ")) || contains(instruction.label(), "sqrt_rn");
}

bool approximates_with_denormals(const PtxInstruction& instruction) {
    return (instruction.has("approx") || instruction.has("full")) && !instruction.has("ftz");
}

/// A test for a denormal compares with the least normal float, or with that float's exponent.
bool tests_for_denormal(const Instruction& instruction) {
    const auto bound = instruction.operand(3);
    return instruction.opcode == "FSETP" && (bound.starts_with("1.1754943") || bound == "-126");
}

constexpr auto exact_math_kinds = std::to_array<ExactMath>({
    {"IEEE division", "-prec-div=false", &CodeOptions::precise_division, is_exact_ptx_division,
     is_part_of_exact_division},
    {"IEEE square root", "-prec-sqrt=false", &CodeOptions::precise_square_root, is_exact_ptx_root,
     is_part_of_exact_root},
    {"denormal handling", "-ftz=true", &CodeOptions::keeps_denormals, approximates_with_denormals, tests_for_denormal},
});

/// No flag changes inline assembly, or an intrinsic that names its rounding.
bool asks_for_rounding(const std::string& code) {
    return std::ranges::any_of(source_words(code), [](std::string_view word) {
        return word.starts_with("__fdiv_r") || word.starts_with("__frcp_r") || word.starts_with("__fsqrt_r") ||
               word == "asm" || word == "__asm__";
    });
}

}  // namespace

std::vector<Finding> find_precise_math(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const auto& [key, statement] : subject.statements) {
        std::vector<std::string> names;
        std::vector<std::string> flags;
        std::set<std::size_t> evidence;
        for (const ExactMath& exact : exact_math_kinds) {
            if (std::ranges::none_of(statement.ptx,
                                     [&exact](const PtxInstruction* i) { return i->has("f32") && exact.in_ptx(*i); }))
                continue;
            const auto instructions = subject.matching(statement, exact.in_sass);
            if (instructions.empty() || !(subject.build.options.*exact.is_enabled)) continue;
            evidence.insert(instructions.begin(), instructions.end());
            names.emplace_back(exact.name);
            flags.emplace_back(exact.flag);
        }
        if (names.empty() || asks_for_rounding(subject.expanded_code_at(statement.place))) continue;
        Finding found = subject.finding(FindingId::precise_math, std::vector(evidence.begin(), evidence.end()));
        found.severity = Severity::note;
        found.message = fmt::format("{}{}, which {} would avoid", join_with_and(names), loop_text(found.loop_depth),
                                    join(flags, " "));
        found.advice = fmt::format(
            "If slightly different results will do, build with {}, or with --use_fast_math, which also makes sin, exp "
            "and the like approximate.",
            join(flags, " "));
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
