#include "trace/tally.hpp"

#include <algorithm>

namespace warpbench::tracing {

Dimensions thread_at(const Dimensions& block, std::size_t warp, std::size_t lane) {
    const auto number = static_cast<Word>(warp * lane_count + lane);
    return {number % block[0], number / block[0] % block[1], number / block[0] / block[1]};
}

Tally::Tally(const KernelSteps& steps, const LaunchToTrace& launch)
    : steps_(steps),
      changes_(steps.graph().size() + 2),
      counters_(steps.graph().size()),
      extents_(launch.launch.buffers.size()) {}

void Tally::lose_traffic(Index at) {
    const Instruction& instruction = *steps_.graph()[at].instruction;
    const Step& step = steps_[at];
    const bool is_traced = step.action == Action::access;
    if (!is_traced && step.action != Action::untraced_access && step.action != Action::unknown_wait) return;
    if (instruction.opcode == "WARPGROUP" || instruction.opcode == "UCGABAR_WAIT") return;
    const auto may_use = [&](MemorySpace space) {
        if (is_traced) return step.access->space.value_or(space) == space;
        if (instruction.opcode == "SYNCS") return space == MemorySpace::shared;
        return space != MemorySpace::local || instruction.kind == InstructionClass::unknown;
    };
    Counters& lost = counters_[at];
    if (may_use(MemorySpace::global) || (is_traced && step.access->copies_from)) {
        lost.set_unknown(&Counters::sectors);
        lost.set_unknown(&Counters::ideal_sectors);
    }
    if (may_use(MemorySpace::shared)) {
        lost.set_unknown(&Counters::wavefronts);
        lost.set_unknown(&Counters::ideal_wavefronts);
    }
    if (may_use(MemorySpace::local)) lost.set_unknown(&Counters::local_sectors);
}

void Tally::lose_counts(Index at) {
    counters_[at].set_unknown(&Counters::executed);
    counters_[at].set_unknown(&Counters::threads);
    lose_traffic(at);
}

void Tally::add_gap(TraceGap::Kind kind, Index at) {
    gaps_.emplace(kind, std::min(at, steps_.graph().size() - 1));
}

bool Tally::wants_sample(Index at, const AccessCost& cost) const {
    const auto kept = samples_.find(at);
    return kept == samples_.end() || cost.used - cost.ideal > kept->second.used - kept->second.ideal;
}

void Tally::add_extent(std::size_t array, std::int64_t begin, std::int64_t end) {
    if (array >= extents_.size()) return;
    extents_[array].begin = std::min(extents_[array].begin, begin);
    extents_[array].end = std::max(extents_[array].end, end);
}

bool Tally::wants_hazard(FindingId id, Index at, Index rival) const {
    constexpr std::size_t most_hazards = 256;
    return hazards_.size() < most_hazards && !hazards_.contains({id, std::min(at, rival), std::max(at, rival)});
}

void Tally::add_hazard(Index at, Index rival, Hazard hazard) {
    const FindingId id = hazard.id;
    hazards_.emplace(std::tuple(id, std::min(at, rival), std::max(at, rival)), std::move(hazard));
}

std::uint64_t Tally::signature() const {
    std::uint64_t sum = 0;
    Word place = 0;
    for (const Change& change : changes_) {
        sum += change.executed * scramble(++place);
        sum += change.threads * scramble(++place);
    }
    for (const Counters& counters : counters_) {
        for (const CounterField& field : counter_fields) sum += counters.*field.member * scramble(++place);
    }
    return sum;
}

void Tally::scale(std::uint64_t factor, std::uint64_t divisor) {
    // The division is signed, because a `Change` may hold a negative number.
    const auto scaled = [=](std::uint64_t count) {
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(count) / static_cast<std::int64_t>(divisor)) *
               factor;
    };
    for (Change& change : changes_) change = {scaled(change.executed), scaled(change.threads)};
    for (Counters& counters : counters_) {
        for (const CounterField& field : counter_fields) counters.*field.member = scaled(counters.*field.member);
    }
}

void Tally::fill(Trace& trace) {
    const FlowGraph& graph = steps_.graph();
    Change so_far;
    std::map<std::uint32_t, Counters>* section = nullptr;
    for (Index at = 0; at < graph.size(); ++at) {
        so_far.executed += changes_[at].executed;
        so_far.threads += changes_[at].threads;
        counters_[at].executed = so_far.executed;
        counters_[at].threads = so_far.threads;
        if (trace.was_cut_short || has_lost_all_) lose_counts(at);
        if (at == 0 || graph[at].code != graph[at - 1].code) section = &trace.code[graph[at].code->section->name];
        if (so_far.executed != 0 || counters_[at].unknown != 0)
            section->emplace_hint(section->end(), graph[at].instruction->row->address, counters_[at]);
    }
    for (auto& [at, sample] : samples_) trace.samples.emplace(graph[at].place(), std::move(sample));
    for (const auto& [kind, at] : gaps_) trace.gaps.push_back({kind, graph[at].place()});
    for (auto& [key, hazard] : hazards_) trace.hazards.push_back(std::move(hazard));
    trace.extents = extents_;
}

}  // namespace warpbench::tracing
