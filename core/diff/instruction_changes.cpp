#include "diff/change.hpp"
#include "findings/subject.hpp"
#include "model/profile.hpp"

#include <algorithm>
#include <array>

namespace warpbench {
namespace {

/// A family of instructions that the source must ask for, each of which does the work of many ordinary ones.
struct SpecialInstructions {
    std::string_view opcodes;      ///< of the SASS, with spaces between them
    std::string_view ptx_opcodes;  ///< The PTX must have one, because ptxas also uses some `opcodes` unasked.
    std::string_view name;
};

constexpr auto special_instructions = std::to_array<SpecialInstructions>({
    {"HMMA IMMA DMMA BMMA QMMA OMMA", "mma wmma", "the tensor cores"},
    {"HGMMA IGMMA QGMMA BGMMA", "wgmma", "the tensor cores through wgmma"},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA", "tcgen05", "the tensor cores through tcgen05"},
    {"USETMAXREG", "setmaxnreg", "setmaxnreg to redistribute its registers"},
    {"UTMALDG UTMASTG UTMAREDG UBLKCP UBLKRED", "cp", "bulk copies"},
    {"LDGSTS", "cp", "asynchronous copies to shared memory"},
    {"LDSM STSM", "ldmatrix stmatrix", "ldmatrix or stmatrix"},
    {"IDP", "dp4a dp2a", "packed dot products"},
    {"REDUX CREDUX", "redux", "the warp's reduction instruction"},
    {"MATCH", "match", "the warp's match instruction"},
    {"VABSDIFF4", "vabsdiff4", "packed differences of bytes"},
    {"FFMA2 FADD2 FMUL2", "fma add mul", "paired float arithmetic"},
    {"TEX TLD TLD4", "tex tld4", "the texture units"},
});

std::vector<std::size_t> uses_of(const SpecialInstructions& special, const ComparedKernel& side) {
    const auto opcodes = split(special.opcodes, ' ');
    return side.matching([&opcodes](const Instruction& i) { return std::ranges::count(opcodes, i.opcode) > 0; });
}

bool asks_for(const SpecialInstructions& special, const ComparedKernel& side) {
    const auto opcodes = split(special.ptx_opcodes, ' ');
    if (side.ptx_codes.empty()) return true;
    return std::ranges::any_of(side.ptx_codes, [&opcodes](const PtxCode* code) {
        return std::ranges::find_first_of(code->instructions, opcodes, {}, &Statement::opcode) !=
               code->instructions.end();
    });
}

/// Returns a clause that names the lines which test __CUDA_ARCH__, or an empty string if there are none or many. Such a
/// test is the usual reason why code that asks for an instruction does not get it.
std::string arch_test_text(const ComparedKernel& side) {
    constexpr std::size_t most = 3;
    std::vector<std::string> lines;
    int number = 0;
    for (const auto line : split_lines(side.text())) {
        ++number;
        if (trim(line).starts_with('#') && contains(before(line, "//"), "__CUDA_ARCH"))
            lines.push_back(std::to_string(number));
    }
    if (lines.empty() || lines.size() > most) return {};
    return fmt::format("; the test of __CUDA_ARCH__ on line{} {} may leave out {}", lines.size() > 1 ? "s" : "",
                       join_with_and(lines), side.build.config.target.name());
}

void add_special_instructions(const ComparedKernels& sides, const ComparedKernel& with, std::vector<Change>& changes) {
    const ComparedKernel& without = sides.other_than(with);
    for (const SpecialInstructions& special : special_instructions) {
        const auto uses = uses_of(special, with);
        if (uses.empty() || !asks_for(special, with) || !uses_of(special, without).empty()) continue;
        // The arithmetic that takes the place of the tensor cores shows where the other side does that work.
        const InstructionClass kind = with.code().instructions[uses.front()].kind;
        const auto in_their_place = without.matching([kind](const Instruction& i) {
            return kind == InstructionClass::tensor && is_one_of(i.opcode, {"FFMA", "DFMA", "HMMA", "IDP"});
        });
        Change change = change_against(FindingId::special_instructions, sides, without, in_their_place, uses);
        change.message = fmt::format("{} uses {} ({}), and {} does not{}", sides.letter_of(with), special.name,
                                     with.code().instructions[uses.front()].opcode, sides.letter_of(without),
                                     arch_test_text(without));
        changes.push_back(std::move(change));
    }
}

bool is_global_load(const Instruction& instruction) {
    return instruction.opcode == "LDG";
}

bool is_read_only_load(const Instruction& instruction) {
    return is_global_load(instruction) && (instruction.has("CONSTANT") || instruction.has("CI"));
}

/// Returns the share of a side's global loads that are read-only or have a cache hint, which is the user's own choice.
/// The loads of the math library's tables are left out.
double read_only_share(const ComparedKernel& side) {
    if (side.ptx_codes.empty())
        return share_of(side.matching(is_read_only_load).size(), side.matching(is_global_load).size());
    std::size_t read_only = 0;
    std::size_t plain = 0;
    for (const PtxCode* code : side.ptx_codes) {
        std::optional<PtxValues> values;
        if (std::ranges::any_of(code->instructions, names_library_table)) values.emplace(*code);
        for (const PtxInstruction& load : code->instructions) {
            if (load.opcode != "ld" || !(load.has("global") || load.is_generic_access())) continue;
            PtxInstructions steps;
            if (values) steps = values->slice(ptx_address(load.memory_operand()).first, &PtxInstruction::reads_memory);
            if (std::ranges::any_of(steps, [&](const PtxInstruction* i) { return names_library_table(*i); })) continue;
            const bool has_a_hint =
                load.has("cs") || load.has("cg") || load.has("cv") || load.has("lu") || load.has("ca");
            if (load.has("nc") || has_a_hint) {
                ++read_only;
            } else {
                ++plain;
            }
        }
    }
    return share_of(read_only, read_only + plain);
}

void add_read_only_loads(const ComparedKernels& sides, const ComparedKernel& with, std::vector<Change>& changes) {
    // A smaller difference between the shares could come from unrolling one loop further than another.
    constexpr double clear_difference = 0.25;
    const ComparedKernel& without = sides.other_than(with);
    const auto plain =
        without.matching([](const Instruction& i) { return is_global_load(i) && !is_read_only_load(i); });
    if (plain.empty() || with.matching(is_read_only_load).empty()) return;
    const double share_with = read_only_share(with);
    const double share_without = read_only_share(without);
    const bool is_all_or_nothing = share_with > 0 && share_without == 0;
    if (share_with - share_without < clear_difference && !is_all_or_nothing) return;
    Change change = change_against(FindingId::read_only_loads, sides, without, plain, with.matching(is_read_only_load));
    change.severity = Severity::note;
    change.message = fmt::format(
        "loads take the read-only path in {} and not in {}, where the compiler cannot tell that nothing writes to "
        "their arrays",
        sides.letter_of(with), sides.letter_of(without));
    if (change.trend == Trend::appeared)
        change.advice = "Declare the kernel's pointers const and __restrict__, or load with __ldg.";
    changes.push_back(std::move(change));
}

struct Approximation {
    std::string_view modifier;
    std::string_view function;
    std::string_view accuracy;
};

constexpr auto approximations = std::to_array<Approximation>({
    {"TANH", "tanh", "is accurate to about 11 bits"},
    {"SIN", "sines", "loses accuracy as the angle grows"},
    {"COS", "cosines", "loses accuracy as the angle grows"},
});

void add_approximations(const ComparedKernels& sides, const ComparedKernel& with, std::vector<Change>& changes) {
    for (const Approximation& approximation : approximations) {
        const auto is_this = [&](const Instruction& i) { return i.opcode == "MUFU" && i.has(approximation.modifier); };
        const auto uses = with.matching(is_this);
        if (uses.empty() || !sides.other_than(with).matching(is_this).empty()) continue;
        Change change = change_against(FindingId::approximate_math, sides, with, uses, {});
        change.severity = Severity::note;
        change.message =
            fmt::format("only {} computes {} with the approximate MUFU.{}, which is one instruction and {}",
                        sides.letter_of(with), approximation.function, approximation.modifier, approximation.accuracy);
        changes.push_back(std::move(change));
    }
}

}  // namespace

std::vector<Change> instruction_changes(const ComparedKernels& sides) {
    std::vector<Change> changes;
    for (const ComparedKernel* side : {&sides.a, &sides.b}) {
        add_special_instructions(sides, *side, changes);
        add_approximations(sides, *side, changes);
        // An unoptimised build has only generic loads.
        if (sides.other_than(*side).build.options.unoptimised_by.empty()) add_read_only_loads(sides, *side, changes);
    }
    return changes;
}

}  // namespace warpbench
