#include "findings/rules.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether an instruction is a fence for more than its block, or an access that needs one.
bool needs_fence(const PtxInstruction& instruction) {
    const bool orders =
        is_one_of(instruction.opcode, {"membar", "fence"}) || instruction.has("release") || instruction.has("acq_rel");
    return orders && (instruction.has("gl") || instruction.has("gpu") || instruction.has("sys"));
}

/// Whether some thread waits until another has written something. The retries of a compare-and-swap are no such wait.
bool has_wait(const ExaminedFunction& subject) {
    const PtxInstructions polls = subject.in_ptx([&subject](const PtxInstruction& i) {
        if (i.opcode != "atom") return i.opcode == "ld" && i.is_ordered_access();
        return !i.has("cas") || ptx_integer(subject.context_of(i).values.original(i.operand(2))).has_value();
    });
    return subject.any_of(polls, &PtxContext::is_in_wait);
}

/// Whether the next barrier or atomic after a fence is a barrier, as when a block tells others that it is done. If
/// neither follows, the last one before the fence decides.
bool is_beside_a_barrier(const PtxInstruction& fence, const PtxCode& code) {
    const auto orders = [](const PtxInstruction& i) { return is_one_of(i.opcode, {"bar", "barrier", "atom", "red"}); };
    const auto here = code.instructions.begin() + static_cast<std::ptrdiff_t>(code.index_of(fence));
    const auto next = std::find_if(here, code.instructions.end(), orders);
    if (next != code.instructions.end()) return next->opcode.starts_with("bar");
    const auto last = std::find_if(std::reverse_iterator(here), code.instructions.rend(), orders);
    return last != code.instructions.rend() && last->opcode.starts_with("bar");
}

/// Whether the function stores data before the fence and signals with an atomic or a flag after it, which is what a
/// fence is for.
bool publishes_data(const PtxInstruction& fence, const PtxCode& code) {
    const auto here = code.instructions.begin() + static_cast<std::ptrdiff_t>(code.index_of(fence));
    const auto stores = [](const PtxInstruction& i) {
        return i.opcode == "st" && (i.has("global") || i.is_generic_access());
    };
    const auto signals = [](const PtxInstruction& i) {
        return is_one_of(i.opcode, {"atom", "red"}) || (i.opcode == "st" && i.is_ordered_access());
    };
    // In a loop, the data may be what the trip before has stored.
    const Loop* loop = code.loop_of(fence);
    const bool has_data = std::ranges::any_of(code.instructions, [&](const PtxInstruction& i) {
        return stores(i) && (&i < &fence || (loop != nullptr && code.is_in(i, *loop)));
    });
    return has_data && std::any_of(here, code.instructions.end(), signals);
}

std::optional<Finding> fence_finding(const ExaminedFunction& subject, const StatementPart& part, bool waits) {
    const auto evidence = subject.matching(part.statement, [](const Instruction& i) {
        return i.opcode == "MEMBAR" && (i.has("GPU") || i.has("SYS") || i.has("GL"));
    });
    if (evidence.empty()) return std::nullopt;
    const PtxInstruction& fence = *part.ptx.front();
    const PtxContext& context = subject.context_of(fence);
    const bool is_system_wide = fence.has("sys");
    const bool is_of_an_atomic = contains(subject.innermost_file(fence), "atomic");
    const bool is_by_default =
        is_of_an_atomic && fence.has("sc") && !contains(subject.expanded_code_at(part.statement.place), "seq_cst");

    Concern concern = is_system_wide ? Concern::note : Concern::deliberate;
    const bool has_purpose =
        waits || is_beside_a_barrier(fence, context.code) || (!is_system_wide && publishes_data(fence, context.code));
    if (!context.is_for_few_threads(fence) && (is_by_default || !has_purpose)) {
        concern = Concern::warning;
    } else if (is_by_default) {
        concern = Concern::note;
    }
    Finding found = subject.finding(FindingId::fence, evidence, concern);
    const std::string_view reach = is_system_wide ? "the whole system" : "the whole GPU";
    if (is_by_default) {
        found.message =
            fmt::format("an atomic{} is sequentially consistent, which is the default, and so has a fence for {}",
                        loop_text(found.loop_depth), reach);
    } else {
        found.message =
            fmt::format("a fence{} waits until {} can see the thread's writes", loop_text(found.loop_depth), reach);
    }
    found.advice = is_of_an_atomic ? "If no other data depends on the atomic, ask for cuda::memory_order_relaxed."
                                   : "A fence is needed only between writing data and setting the flag that another "
                                     "block waits for. Drop it, or let one thread run it once after many writes.";
    if (is_system_wide) {
        found.advice +=
            fmt::format(" Unless the host or another GPU reads the data while the kernel runs, {} is enough.",
                        is_of_an_atomic ? "cuda::thread_scope_device" : "__threadfence()");
    }
    return found;
}

}  // namespace

std::vector<Finding> find_fences(const ExaminedFunction& subject) {
    const auto parts = subject.parts(needs_fence);
    const bool waits = !parts.empty() && has_wait(subject);
    std::vector<Finding> findings;
    for (const StatementPart& part : parts) {
        if (auto found = fence_finding(subject, part, waits)) findings.push_back(std::move(*found));
    }
    return findings;
}

std::vector<Finding> find_volatile_accesses(const ExaminedFunction& subject) {
    // An array that atomics change must be read afresh each time, so its volatile accesses are not reported.
    std::set<std::string_view> updated;
    for (const PtxInstruction* atomic :
         subject.in_ptx([](const PtxInstruction& i) { return is_one_of(i.opcode, {"atom", "red"}); }))
        updated.insert(subject.root_of(*atomic));
    const PtxInstructions accesses = subject.in_ptx([&](const PtxInstruction& i) {
        if (!i.has("volatile") || updated.contains(subject.root_of(i))) return false;
        const PtxContext& context = subject.context_of(i);
        return !context.is_in_wait(i) && !context.is_for_few_threads(i);
    });
    const auto evidence = subject.matching(accesses, [](const Instruction& i) {
        const bool may_be_volatile =
            i.kind == InstructionClass::shared_memory || i.has("STRONG") || i.has("CV") || i.has("WT");
        return may_be_volatile && (i.is_load() || i.is_store());
    });
    if (evidence.empty()) return {};

    // Threads that wait for each other, or the last steps of a reduction within one warp, are what volatile is for.
    const bool is_shared = std::ranges::all_of(accesses, [](const PtxInstruction* i) { return i->has("shared"); });
    const bool has_purpose = has_wait(subject) || !subject.in_ptx(needs_fence).empty();
    const bool is_repeated = subject.any_of(accesses, &PtxContext::is_repeated);
    const bool has_neighbours = accesses.size() > 1 && !is_shared;
    const bool costs = (is_repeated || has_neighbours) && subject.any_of(accesses, &PtxContext::is_in_main_work);
    Concern concern = costs ? Concern::warning : Concern::note;
    if (has_purpose) concern = Concern::deliberate;
    Finding found = subject.finding(FindingId::volatile_access, evidence, concern);
    found.message = fmt::format("volatile accesses{} cannot be joined, reordered or kept in registers{}, on {}",
                                loop_text(found.loop_depth), is_shared ? "" : ", and bypass the L1 cache",
                                lines_text(found.evidence, found.place.file));
    found.advice =
        "Drop volatile, unless another thread changes this memory while the kernel runs. Within a block, a barrier is "
        "enough.";
    return {found};
}

}  // namespace warpbench
