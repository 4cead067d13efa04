#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// What a compare-and-swap loop does to the value, and the function that does the same in one step.
struct AtomicUpdate {
    std::string_view opcode;
    std::string_view function;
    bool takes_floats = false;
};

constexpr auto atomic_updates = std::to_array<AtomicUpdate>({
    {"add", "atomicAdd", true},
    {"sub", "atomicAdd", true},
    {"fma", "atomicAdd", true},
    {"min", "atomicMin"},
    {"max", "atomicMax"},
    {"and", "atomicAnd"},
    {"or", "atomicOr"},
    {"xor", "atomicXor"},
});

bool is_compare_and_swap(const PtxInstruction& instruction) {
    return instruction.opcode == "atom" && instruction.has("cas");
}

bool is_exchange(const PtxInstruction& instruction) {
    return instruction.opcode == "atom" && instruction.has("exch");
}

bool is_of_halves(const PtxInstruction* instruction) {
    return contains(instruction->modifiers, "f16");
}

bool swaps_in_sass(const Instruction& instruction) {
    return instruction.opcode.starts_with("ATOM") && (instruction.has("CAS") || instruction.has("CAST"));
}

/// Whether a compare-and-swap is in a loop that retries an update. That excludes a lock, which expects the same value
/// each time, and a hash table, which moves on to another address.
bool retries(const PtxInstruction& swap, const PtxContext& context) {
    const Loop* loop = context.code.loop_of(swap);
    return loop != nullptr && context.values.is_invariant(ptx_address(swap.memory_operand()).first, *loop) &&
           !context.values.is_invariant(swap.operand(2), *loop);
}

/// Returns the instructions of the loop that work out the new value from the old one, copies aside. If the new value is
/// fixed, they are those that compare it with the old one.
PtxInstructions update_of(const PtxInstruction& swap, const PtxContext& context) {
    const Loop& loop = *context.code.loop_of(swap);
    const auto is_last = [&](const PtxInstruction& i) { return !context.code.is_in(i, loop) || i.reads_memory(); };
    PtxInstructions update = context.values.slice(swap.operand(3), is_last);
    std::erase_if(update, [&](const PtxInstruction* i) {
        return is_last(*i) || i->opcode == "mov" || context.values.is_invariant(i->results().front(), loop);
    });
    // The loop may also recompute the other operand in each iteration. Instructions that do not depend on the old value
    // are no part of the update.
    const auto old = context.values.original(swap.operand(2));
    const auto reads_old = [&](const PtxInstruction* i) {
        return !is_last(*i) &&
               std::ranges::any_of(i->sources(), [&](auto name) { return context.values.original(name) == old; });
    };
    const auto ignores_old = [&](const PtxInstruction* i) {
        return std::ranges::none_of(context.values.slice(i->results().front(), is_last), reads_old);
    };
    if (!std::ranges::all_of(update, ignores_old)) std::erase_if(update, ignores_old);
    if (!update.empty()) return update;
    for (const auto at : context.code.outline.flow.instructions_of(loop)) {
        const PtxInstruction& test = context.code.instructions[at];
        if (test.opcode == "setp" && !test.has("eq") && !test.has("ne")) return {&test};
    }
    return {};
}

/// Whether the loop tests more than whether its swap took effect, so that it may leave the value as it is.
bool has_a_condition(const PtxInstruction& swap, const PtxContext& context) {
    const Loop& loop = *context.code.loop_of(swap);
    const auto is_changing_test = [&](std::size_t at) {
        const PtxInstruction& test = context.code.instructions[at];
        return test.opcode == "setp" && !context.values.is_invariant(test.operand(0), loop);
    };
    return std::ranges::count_if(context.code.outline.flow.instructions_of(loop), is_changing_test) > 1;
}

/// Returns the name of the atomic function that could take the place of an update. It is empty if there is none.
std::string_view atomic_function_for(const PtxInstructions& update) {
    if (update.empty()) return {};
    const auto has_floats = [](const PtxInstruction* i) { return is_of_halves(i) || i->has("f32") || i->has("f64"); };
    // A 16-bit number is updated within its word, which takes shifts and masks as well.
    const auto sum = std::ranges::find(update, "add", &Statement::opcode);
    if (sum != update.end() && has_floats(*sum) && std::ranges::any_of(update, is_of_halves)) return "atomicAdd";
    const bool only_chooses = std::ranges::all_of(
        update, [&](const PtxInstruction* i) { return is_one_of(i->opcode, {"setp", "selp"}) && !has_floats(i); });
    if (only_chooses && update.size() <= 2) return "atomicMin or atomicMax";
    const auto* known = std::ranges::find(atomic_updates, update.front()->opcode, &AtomicUpdate::opcode);
    if (update.size() > 1 || known == atomic_updates.end()) return {};
    return known->takes_floats || !has_floats(update.front()) ? known->function : "";
}

/// Reports a compare-and-swap loop that the user wrote.
std::optional<Finding> written_loop(const ExaminedFunction& subject, const StatementPart& part) {
    const auto found_swap = std::ranges::find_if(
        part.ptx, [&subject](const PtxInstruction* swap) { return retries(*swap, subject.context_of(*swap)); });
    const auto evidence = subject.matching(part.statement, swaps_in_sass);
    if (found_swap == part.ptx.end() || evidence.empty()) return std::nullopt;
    const PtxInstruction& swap = **found_swap;
    const PtxContext& context = subject.context_of(swap);
    const PtxInstructions update = update_of(swap, context);
    const std::string_view function = atomic_function_for(update);
    // atomicMin and atomicMax make the loop's test themselves. Any other atomic would drop it.
    const bool drops_a_test = has_a_condition(swap, context) && !contains(function, "atomicM");
    const bool is_of_shorts = swap.has("b16") && std::ranges::none_of(update, is_of_halves);
    if (!function.empty() && !drops_a_test && !is_of_shorts) {
        Finding found = subject.finding(FindingId::atomic_loop, evidence);
        found.message = fmt::format("a compare-and-swap loop does what one {} does", function);
        found.advice =
            fmt::format("Call {}. The loop starts again whenever another thread gets there first.", function);
        return found;
    }
    const bool is_one_address = !context.facts.of(ptx_address(swap.memory_operand()).first).per_thread;
    Concern concern = is_one_address ? Concern::warning : Concern::note;
    if (context.is_for_few_threads(swap)) concern = Concern::deliberate;
    Finding found = subject.finding(FindingId::atomic_loop, evidence, concern);
    found.message = fmt::format("a compare-and-swap loop starts again whenever another thread gets there first{}",
                                concern == Concern::warning ? ", and all threads use one address" : "");
    found.advice = "Combine the values within the warp or the block, and let one thread do the update.";
    const auto compares_floats = [](const PtxInstruction* i) {
        return is_one_of(i->opcode, {"min", "max", "setp"}) && i->has("f32");
    };
    if (std::ranges::any_of(update, compares_floats)) {
        found.advice = "Call atomicMin or atomicMax on the bits, if the floats are never negative. " + found.advice;
    }
    return found;
}

/// An old way to add floats takes the sum out with one exchange, and puts the new one back with another.
std::optional<Finding> exchange_loop(const ExaminedFunction& subject, const StatementPart& part) {
    const auto puts_back_a_sum = [&subject](const PtxInstruction* exchange) {
        const PtxContext& context = subject.context_of(*exchange);
        const PtxInstruction* sum = context.values.only_definition(context.values.original(exchange->operand(2)));
        if (context.code.loop_of(*exchange) == nullptr || sum == nullptr || !is_one_of(sum->opcode, {"add", "fma"}))
            return false;
        return std::ranges::any_of(sum->sources(), [&](std::string_view name) {
            const PtxInstruction* taken = context.values.only_definition(context.values.original(name));
            return taken != nullptr && is_exchange(*taken) && taken->memory_operand() == exchange->memory_operand();
        });
    };
    const auto evidence = subject.matching(part.statement, [](const Instruction& i) { return i.has("EXCH"); });
    if (evidence.empty() || std::ranges::none_of(part.ptx, puts_back_a_sum)) return std::nullopt;
    Finding found = subject.finding(FindingId::atomic_loop, evidence);
    found.message = "a loop of exchanges does what one atomicAdd does";
    found.advice = "Call atomicAdd. The loop starts again whenever another thread gets there first.";
    return found;
}

/// Reports an atomic that ptxas has turned into a compare-and-swap loop.
std::optional<Finding> compilers_loop(const ExaminedFunction& subject, const StatementPart& part) {
    const auto evidence = subject.matching(part.statement, swaps_in_sass);
    if (evidence.empty() || std::ranges::any_of(part.statement.ptx, [](auto* i) { return is_compare_and_swap(*i); }))
        return std::nullopt;
    const PtxInstruction& atomic = *part.ptx.front();
    const bool is_shared = contains(atomic.modifiers, ".shared");
    // An atomic through a generic address has the loop too, in case it should lead to shared memory.
    const bool is_only_a_fallback = !is_shared && subject.sass->instructions[evidence.front()].has("CAST") &&
                                    subject.total(&Resources::static_shared_bytes) == 0;
    if (is_only_a_fallback) return std::nullopt;
    Concern concern = subject.any_of(part.ptx, &PtxContext::is_in_main_work) ? Concern::warning : Concern::note;
    if (subject.context_of(atomic).is_for_few_threads(atomic)) concern = Concern::deliberate;
    Finding found = subject.finding(FindingId::atomic_loop, evidence, concern);
    found.message = fmt::format(
        "there is no instruction for an atomic of type {} in {} memory, so it becomes a compare-and-swap loop",
        atomic.modifier_list().back(), is_shared ? "shared" : "this");
    found.advice =
        "Use 32-bit integers, in fixed point if need be, or combine the values within the warp first so that fewer "
        "threads compete.";
    if (atomic.has("f16") || atomic.has("bf16"))
        found.advice = "Add two neighbouring elements at once, as a __half2 or an __nv_bfloat162, or add in float.";
    return found;
}

}  // namespace

std::vector<Finding> find_atomic_loops(const ExaminedFunction& subject) {
    std::vector<Finding> findings;
    for (const StatementPart& part : subject.parts(is_compare_and_swap)) {
        if (auto found = written_loop(subject, part)) findings.push_back(std::move(*found));
    }
    for (const StatementPart& part : subject.parts(is_exchange)) {
        if (auto found = exchange_loop(subject, part)) findings.push_back(std::move(*found));
    }
    for (const StatementPart& part : subject.parts(
             [](const PtxInstruction& i) { return is_one_of(i.opcode, {"atom", "red"}) && !i.modifiers.empty(); })) {
        if (auto found = compilers_loop(subject, part)) findings.push_back(std::move(*found));
    }
    return findings;
}

}  // namespace warpbench
