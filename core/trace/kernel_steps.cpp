#include "trace/kernel_steps.hpp"

#include "trace/decode.hpp"

namespace warpbench::tracing {

KernelSteps::KernelSteps(const SassProgram& program, const SassCode& kernel, StoredValues stored)
    : graph_(program, kernel),
      stored_(stored),
      steps_{{}, {.action = Action::unsupported}},
      step_numbers_(graph_.size() + 1),
      next_to_run_(graph_.size() + 1, graph_.size()) {
    std::vector<bool> is_needed = find_needed_results(graph_, stored);
    // If a branch or an address depends on a load from shared memory, it depends on what was stored there too.
    for (Index at = 0; at < graph_.size(); ++at) {
        const std::string_view opcode = graph_[at].instruction->opcode;
        if (is_needed[at] && (opcode == "LDS" || opcode == "LD")) stored_ = StoredValues::followed;
    }
    if (stored_ != stored) is_needed = find_needed_results(graph_, stored_);
    step_numbers_.back() = 1;
    for (Index at = graph_.size(); at-- > 0;) {
        Step step = decode(graph_[at], is_needed[at] ? Results::needed : Results::unused, slots_);
        next_to_run_[at] = step.action == Action::nothing ? next_to_run_[at + 1] : at;
        if (step.action == Action::nothing) continue;
        if (step.action == Action::access) {
            step.access->number = access_count_++;
            if (step.access->rule == BankRule::serial_twice && step.access->space != MemorySpace::global)
                swaps_shared_memory_ = true;
        }
        step_numbers_[at] = static_cast<Index>(steps_.size());
        steps_.push_back(std::move(step));
    }
}

const Detour& KernelSteps::detour_after(Index branch, Ways ways) {
    const auto known = detours_.find({branch, ways});
    if (known != detours_.end()) return known->second;

    Detour detour{graph_.region_after(branch, ways)};
    std::map<std::uint32_t, Slot> written;
    const auto add = [&](Index at, bool is_called) {
        const Instruction& instruction = *graph_[at].instruction;
        const Step& step = (*this)[at];
        for (const Register reg : written_registers(instruction)) {
            const Slot slot = slots_.find(reg);
            // A callee puts the stack pointer back.
            const bool is_restored = is_called && reg == Register{RegisterFile::general, 1};
            if (slot.kind != Slot::Kind::none && !is_restored) written[slot.index] = slot;
        }
        for (const Slot slot : step.unknown_results) written[slot.index] = slot;
        const bool is_at_barrier = step.action == Action::await_lanes || step.action == Action::leave_lanes;
        if (is_at_barrier && !is_called) detour.barriers.push_back(step.sources.front().slot);
        if (may_store_locally(instruction) || step.action == Action::call_outside) detour.stores_locally = true;
        if (step.action == Action::sync_block || step.action == Action::arrive) detour.syncs_block = true;
        if (step.action == Action::unknown_wait) detour.may_wait = true;
        if (step.action == Action::call_outside) detour.calls_outside = true;
        if (step.action == Action::commit_copies || step.action == Action::await_copies) detour.may_wait = true;
        if (step.action == Action::untraced_access) detour.stores_shared = true;
        if (step.action != Action::access) return;
        const AccessForm& form = *step.access;
        const bool may_be_shared = form.space.value_or(MemorySpace::shared) == MemorySpace::shared;
        if (may_be_shared && form.kind != AccessKind::load) detour.stores_shared = true;
        // A loop that loads may be waiting for a flag. SASS marks a volatile load only in global memory, so any load
        // from shared memory may be one.
        const bool may_see_others = may_be_shared || instruction.has("STRONG");
        if (detour.region.may_loop && may_see_others && form.kind != AccessKind::store) detour.may_wait = true;
    };
    for (const Index at : detour.region.own) add(at, false);
    for (const Index at : detour.region.called) add(at, true);
    if ((*this)[branch].action == Action::call_outside) add(branch, false);
    for (const auto& [index, slot] : written) detour.written.push_back(slot);
    return detours_.emplace(std::pair(branch, ways), std::move(detour)).first->second;
}

}  // namespace warpbench::tracing
