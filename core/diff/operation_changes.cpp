#include "diff/change.hpp"
#include "findings/ranking.hpp"
#include "findings/subject.hpp"
#include "model/sm_limits.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A kind of operation that is no fault, but that tells much about a difference when one side does far more of it.
struct TellingOperation {
    std::string_view phrase;  ///< It follows the side's letter in the message.
    bool (*is_in_ptx)(const PtxInstruction&);
    std::string_view opcodes;   ///< of the SASS, with spaces between them
    bool is_gain = false;       ///< The side that does more of it is the better one.
    bool needs_a_loop = false;  ///< It is reported only if it happens in a loop.
};

bool updates_global_memory(const PtxInstruction& i) {
    return is_one_of(i.opcode, {"atom", "red"}) && i.kind() == InstructionClass::global_memory;
}

bool divides_doubles(const PtxInstruction& i) {
    return is_one_of(i.opcode, {"div", "rcp", "sqrt"}) && i.has("f64");
}

bool computes_in_fp64(const PtxInstruction& i) {
    return i.kind() == InstructionClass::fp64 && !reduces_an_angle(i);
}

bool reads_shared_memory(const PtxInstruction& i) {
    return i.opcode == "ld" && i.has("shared");
}

bool waits_for_the_block(const PtxInstruction& i) {
    return is_one_of(i.opcode, {"bar", "barrier"}) && !i.has("warp");
}

// Only the first that differs is named, because the later ones often come with it.
constexpr auto telling_operations = std::to_array<TellingOperation>({
    {"uses atomics on global memory", updates_global_memory, "ATOM ATOMG RED REDG"},
    {"computes in FP64", computes_in_fp64, "DADD DMUL DFMA"},
    {"divides doubles or takes their square roots", divides_doubles, "MUFU"},
    {"calls the exact sinf or cosf", reduces_an_angle, "DMUL"},
    {"reads its data from shared memory", reads_shared_memory, "LDS", true, true},
    {"waits at a barrier", waits_for_the_block, "BAR", false, true},
});

/// The use of an operation that a side's threads run most often.
struct BusiestUse {
    double runs = 0;
    int loop_depth = 0;
    bool is_for_few_threads = false;
};

BusiestUse busiest_use(const TellingOperation& operation, const ComparedKernel& side) {
    BusiestUse busiest;
    for (const PtxCode* code : side.ptx_codes) {
        std::optional<PtxContext> context;
        for (const PtxInstruction& instruction : code->instructions) {
            if (!operation.is_in_ptx(instruction)) continue;
            BusiestUse use{.loop_depth = code->outline.flow.loop_depth(code->index_of(instruction))};
            // An atomic costs time for each thread that runs it, whereas the other operations cost the same for a whole
            // warp.
            if (updates_global_memory(instruction)) {
                if (!context) context.emplace(*code, nullptr, [](const Loop&) { return true; });
                use.is_for_few_threads = context->is_for_few_threads(instruction);
            }
            use.runs = runs_at_depth(use.loop_depth) / (use.is_for_few_threads ? warp_size : 1);
            if (use.runs > busiest.runs) busiest = use;
        }
    }
    return busiest;
}

std::string contrast_text(const BusiestUse& more, const BusiestUse& less, char other) {
    const std::string_view in_a_loop = more.loop_depth > 0 ? " in a loop" : "";
    if (less.runs == 0) return fmt::format("{}, and {} does not", in_a_loop, other);
    if (less.is_for_few_threads && !more.is_for_few_threads)
        return fmt::format(" in every thread, and {} in only a few", other);
    return fmt::format(" in a loop, and {} only outside one", other);
}

}  // namespace

std::optional<Change> operation_change(const ComparedKernels& sides) {
    if (sides.a.ptx_codes.empty() || sides.b.ptx_codes.empty() || !sides.a.build.options.unoptimised_by.empty() ||
        !sides.b.build.options.unoptimised_by.empty())
        return std::nullopt;
    for (const TellingOperation& operation : telling_operations) {
        const BusiestUse in_a = busiest_use(operation, sides.a);
        const BusiestUse in_b = busiest_use(operation, sides.b);
        const auto [less, more] = std::ranges::minmax(in_a, in_b, {}, &BusiestUse::runs);
        // Moving out of a loop counts only for atomics. For other operations, the loop may just have been unrolled.
        const bool has_left_a_loop =
            operation.is_in_ptx == updates_global_memory && more.loop_depth > 0 && less.loop_depth == 0;
        const bool differs = less.runs == 0 || (less.is_for_few_threads && !more.is_for_few_threads) || has_left_a_loop;
        if (more.runs <= less.runs || !differs || (operation.needs_a_loop && more.loop_depth == 0)) continue;

        const ComparedKernel& busier = in_b.runs > in_a.runs ? sides.b : sides.a;
        const ComparedKernel& other = sides.other_than(busier);
        const auto opcodes = split(operation.opcodes, ' ');
        const auto evidence =
            busier.matching([&opcodes](const Instruction& i) { return std::ranges::count(opcodes, i.opcode) > 0; });
        if (evidence.empty()) continue;
        Change change = operation.is_gain ? change_against(FindingId::operations, sides, other, {}, evidence)
                                          : change_against(FindingId::operations, sides, busier, evidence, {});
        change.severity = Severity::note;
        change.message = fmt::format("{} {}{}", sides.letter_of(busier), operation.phrase,
                                     contrast_text(more, less, sides.letter_of(other)));
        return change;
    }
    return std::nullopt;
}

}  // namespace warpbench
