#include "findings/rules.hpp"
#include "names/names.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// What a function of the device runtime is for, which decides how serious a call of it is.
enum class RuntimeCost : std::uint8_t { heap, printing, checking };

struct RuntimeFunction {
    std::string_view callee;
    std::string_view name;
    RuntimeCost cost;
    std::string_view effect;
    std::string_view advice;
};

constexpr std::string_view heap_effect =
    "takes memory from the device heap, which is slow and is shared by all threads";
constexpr std::string_view heap_advice =
    "Allocate one buffer on the host and give each thread its part, or use an array of fixed size.";

constexpr auto runtime_functions = std::to_array<RuntimeFunction>({
    {"malloc", "malloc or new", RuntimeCost::heap, heap_effect, heap_advice},
    {"__nv_aligned_device_malloc", "an aligned malloc", RuntimeCost::heap, heap_effect, heap_advice},
    {"vprintf", "printf", RuntimeCost::printing,
     "is compiled in, and can cost registers, a stack frame and unrolling even when it prints nothing",
     "Remove it, or put it behind a macro or `if constexpr`. A test at run time is not enough."},
    {"__assertfail", "assert", RuntimeCost::checking,
     "is compiled in, and its branch and call keep the compiler from overlapping the work around it",
     "Build with -DNDEBUG, or make the check once before the work."},
});

/// A statement with this many copies is taken to be in a loop that was fully unrolled.
constexpr std::size_t least_copies = 4;

/// Whether the kernel stops soon after a call, so that the call reports a fatal error.
bool is_before_a_trap(const PtxInstruction& call, const PtxCode& code) {
    const BasicBlock& block = code.outline.flow.blocks()[code.block_of(call)];
    const auto rest = std::span(code.instructions).first(block.end).subspan(code.index_of(call));
    return std::ranges::any_of(
        rest, [](const PtxInstruction& i) { return i.opcode == "trap" || i.callee() == "__assertfail"; });
}

/// Whether a call only reports bad input before the kernel returns: the kernel stores results, but on no path through
/// the call.
bool reports_a_refusal(const PtxInstruction& call, const PtxCode& code) {
    const auto& blocks = code.outline.flow.blocks();
    const auto stores_a_result = [&](std::size_t block) {
        const auto own = std::span(code.instructions).first(blocks[block].end).subspan(blocks[block].begin);
        return std::ranges::any_of(own, [](const PtxInstruction& i) {
            return is_one_of(i.opcode, {"st", "atom", "red"}) && i.kind() == InstructionClass::global_memory;
        });
    };
    const auto leads_to = [&](std::size_t from, const std::function<bool(std::size_t)>& is_goal) {
        std::set<std::size_t> seen{from};
        for (std::vector<std::size_t> pending{from}; !pending.empty();) {
            const std::size_t block = pending.back();
            pending.pop_back();
            if (is_goal(block)) return true;
            std::ranges::copy_if(blocks[block].successors, std::back_inserter(pending),
                                 [&seen](std::size_t next) { return seen.insert(next).second; });
        }
        return false;
    };
    const std::size_t own = code.block_of(call);
    if (code.loop_of(call) != nullptr || leads_to(own, stores_a_result)) return false;
    bool has_results = false;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        if (!stores_a_result(block)) continue;
        if (leads_to(block, [own](std::size_t reached) { return reached == own; })) return false;
        has_results = true;
    }
    return has_results;
}

Concern concern_for(const RuntimeFunction& called, const PtxInstructions& calls, const ExaminedFunction& subject) {
    if (called.cost == RuntimeCost::heap) {
        // An allocation by a few threads, in a kernel with no barrier or shuffle, probably sets things up for later
        // kernels.
        const bool sets_up =
            subject.any_of(calls, &PtxContext::is_for_few_threads) &&
            subject.in_ptx([](const PtxInstruction& i) { return i.opcode == "bar" || i.opcode == "shfl"; }).empty();
        return sets_up ? Concern::note : Concern::warning;
    }
    const bool is_fatal = std::ranges::all_of(calls, [&subject](const PtxInstruction* call) {
        const PtxCode& code = subject.context_of(*call).code;
        return is_before_a_trap(*call, code) || reports_a_refusal(*call, code);
    });
    if (!is_fatal) return Concern::warning;
    // A check is there on purpose, and costs little unless the main work repeats it.
    const bool is_repeated = calls.size() >= least_copies || subject.any_of(calls, &PtxContext::is_repeated_most);
    return is_repeated && subject.any_of(calls, &PtxContext::is_in_main_work) ? Concern::warning : Concern::note;
}

bool calls_the_users_function(const PtxInstruction& instruction) {
    const auto callee = instruction.callee();
    return !callee.empty() && !callee.starts_with("__") && !callee.starts_with("cuda") &&
           !is_one_of(callee, {"vprintf", "malloc", "free"});
}

/// A function with a loop, a call or a 64-bit division does more work than its size shows, so it is never small.
bool is_small(const PtxCode& code) {
    constexpr std::size_t most_instructions = 80;
    return code.instructions.size() <= most_instructions && code.outline.flow.loops().empty() &&
           std::ranges::none_of(code.instructions, [](const PtxInstruction& i) {
               return i.opcode == "call" || (is_one_of(i.opcode, {"div", "rem"}) && i.modifiers.ends_with("64"));
           });
}

}  // namespace

std::vector<Finding> find_runtime_calls(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const RuntimeFunction& called : runtime_functions) {
        for (const auto& [statement, calls] :
             subject.parts([&called](const PtxInstruction& i) { return i.callee() == called.callee; })) {
            const auto evidence =
                subject.matching(statement, [](const Instruction& i) { return i.is_call() && i.has("ABS"); });
            if (evidence.empty()) continue;
            Finding found = subject.finding(FindingId::runtime_call, evidence, concern_for(called, calls, subject));
            found.message = fmt::format("{}{} {}", called.name, loop_text(found.loop_depth), called.effect);
            found.advice = called.advice;
            findings.push_back(std::move(found));
        }
    }
    return findings;
}

std::vector<Finding> find_calls_in_loops(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const auto& [statement, calls] : subject.parts(calls_the_users_function)) {
        const auto evidence = subject.matching(statement, [](const Instruction& i) {
            return i.is_call() && !contains(i.label(), "__cuda_sm") && !contains(i.label(), "__internal");
        });
        const std::string_view symbol = calls.front()->callee();
        const auto callee = std::ranges::find(
            subject.ptx, symbol, [](const PtxCode* code) { return std::string_view(code->section->name); });
        const bool is_known = callee != subject.ptx.end();
        const bool is_recursive = is_known && &subject.context_of(*calls.front()).code == *callee;
        const bool is_unrolled = calls.size() >= least_copies;
        if (evidence.empty() || is_recursive) continue;

        // A large function that only some trips call is a slow path, which is kept out of line on purpose.
        const bool is_cheap = is_known && is_small(**callee);
        const bool always_runs = is_unrolled || subject.any_of(calls, &PtxContext::runs_on_every_trip);
        Concern concern = always_runs ? Concern::note : Concern::deliberate;
        if ((is_cheap || (always_runs && !is_known)) && subject.any_of(calls, &PtxContext::is_in_main_work))
            concern = Concern::warning;
        Finding found = subject.finding(FindingId::call_in_loop, evidence, concern);
        if (found.loop_depth == 0 && !is_unrolled) continue;

        const std::string where = found.loop_depth > 0 ? loop_text(found.loop_depth) : " in an unrolled loop";
        if (symbol.starts_with('%')) {
            found.message = fmt::format("a call through a pointer or a virtual function{} cannot be inlined", where);
            found.advice = "Choose the function before the loop, with a template parameter or a switch.";
        } else {
            found.message = fmt::format("{} is called{}, and is not inlined{}", short_name(symbol), where,
                                        is_cheap ? " although it is small" : "");
            found.advice = is_known ? "Drop its __noinline__, or mark it __forceinline__."
                                    : "Define it in a header, or link with -dlto.";
        }
        found.advice += " A call keeps the compiler from overlapping the work of several iterations.";
        findings.push_back(std::move(found));
    }
    return findings;
}

}  // namespace warpbench
