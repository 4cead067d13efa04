#include "findings/frame_slots.hpp"
#include "findings/rules.hpp"
#include "model/units.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Whether a slot holds the arguments of printf, or the seven words that the rare path of sinf works in.
bool is_library_slot(const FrameSlot& slot) {
    constexpr std::int64_t longest_scratch = 40;
    return std::ranges::all_of(slot.users, &UserStatement::has_library_internals) &&
           (slot.indexers.empty() || slot.bytes <= longest_scratch);
}

std::vector<std::size_t> local_accesses(const ExaminedFunction& subject,
                                        const std::set<const UserStatement*>& statements,
                                        std::span<const std::size_t> spills) {
    std::vector<std::size_t> accesses;
    for (const UserStatement* statement : statements) {
        std::ranges::copy_if(statement->sass, std::back_inserter(accesses), [&](std::size_t i) {
            return subject.sass->instructions[i].kind == InstructionClass::local_memory &&
                   !std::ranges::binary_search(spills, i);
        });
    }
    std::ranges::sort(accesses);
    return accesses;
}

}  // namespace

std::vector<Finding> find_local_arrays(const ExaminedFunction& subject) {
    const auto stack = subject.total(&Resources::stack_bytes);
    if (stack == 0) return {};
    FrameSlot own;
    for (const PtxCode* code : subject.ptx) {
        for (FrameSlot& slot : frame_slots(subject, *code)) {
            if (is_library_slot(slot)) continue;
            own.bytes += slot.bytes;
            if (contains(slot.copied_parameter, subject.function.name + "_param_") &&
                subject.build.is_kernel(subject.function))
                own.copied_parameter = slot.copied_parameter;
            own.users.merge(slot.users);
            own.indexers.merge(slot.indexers);
            own.passers.merge(slot.passers);
        }
    }
    // ptxas may still have kept a variable in registers.
    const auto spills = spill_instructions(subject);
    auto evidence = local_accesses(subject, own.users, spills);
    if (evidence.empty() && !own.passers.empty())
        evidence = subject.matching(**own.passers.begin(), &Instruction::is_call);
    if (evidence.empty()) return {};

    Finding found = subject.finding(FindingId::local_array, evidence);
    const auto size = format_figure(std::min(own.bytes, stack), Unit::bytes);
    if (!own.copied_parameter.empty()) {
        const std::string name = subject.parameter_name(own.copied_parameter);
        found.place = subject.place();
        found.message = fmt::format("{} is copied to local memory by every thread: {} of stack",
                                    name.empty() ? "a parameter" : "the parameter " + name, size);
        found.advice =
            "Declare it const __grid_constant__, so that it can be indexed or pointed to without a copy. If the kernel "
            "changes it, copy only those fields to variables.";
    } else if (const auto indexed = local_accesses(subject, own.indexers, spills); !indexed.empty()) {
        const Finding cause = subject.finding(FindingId::local_array, indexed);
        found.place = cause.place;
        // The rare path of sinf has a loop, which must not be reported as the user's.
        const int depth =
            std::ranges::any_of(own.indexers, &UserStatement::has_library_internals) ? 0 : cause.loop_depth;
        found.message = fmt::format(
            "an array is indexed at run time{}, which puts it in local memory and not in registers: {} of stack",
            loop_text(depth), size);
        found.advice =
            "Registers cannot be indexed. Make every index a constant by unrolling its loop, choose the element with "
            "comparisons, or move the array to shared memory.";
    } else {
        if (!own.passers.empty())
            found.place =
                std::ranges::min(own.passers, {}, [](const UserStatement* s) { return s->place.line; })->place;
        found.message = fmt::format(
            "a variable's address is taken, which puts it in local memory and not in registers: {} of stack", size);
        found.advice = "Let the function that takes the address be inlined, or pass and return small values by value.";
    }
    return {found};
}

}  // namespace warpbench
