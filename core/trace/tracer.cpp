#include "trace/tracer.hpp"

#include "trace/block_choice.hpp"
#include "trace/block_run.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// More blocks than this would not make the totals of a regular kernel any better.
constexpr std::uint64_t most_chosen_blocks = 2048;
/// If a block needs fewer steps than this, at least one block between the first and the last is always traced.
constexpr std::uint64_t costly_block = 5000;

bool states_everything(const StatedParts& stated) {
    return stated.grid && stated.dynamic_shared && stated.buffers && std::ranges::count(stated.arguments, false) == 0;
}

bool is_between_stores(const Hazard& hazard) {
    return hazard.rival && hazard.witness.kind == AccessKind::store && hazard.rival->kind == AccessKind::store;
}

}  // namespace

Result<> check_is_traceable(Target target) {
    if (target.number >= 75 && target.number <= 121) return {};
    return fail(ErrorKind::bad_input, "code for {} cannot be traced; tracing supports sm_75 to sm_121", target.name());
}

Tracer::Tracer(const SassProgram& program, const SassCode& code, const ElfImage& cubin, const Function& kernel,
               Target target)
    : program_(program), code_(code), cubin_(cubin), kernel_(kernel), target_(target) {}

Tracer::~Tracer() = default;

Trace Tracer::run(tracing::KernelSteps& steps, const LaunchToTrace& launch, tracing::Guesses guesses,
                  const TraceEffort& effort, const std::stop_token& stop) const {
    using namespace tracing;
    const LaunchMemory memory(cubin_, kernel_, target_, launch, guesses);
    Tally tally(steps, launch);
    BlockRunner runner(steps, memory, launch.launch, tally);
    // Of a grid that nobody states, only the first block is sure to exist.
    const Dimensions grid = launch.stated.grid || guesses == Guesses::used ? launch.launch.grid : Dimensions{1, 1, 1};
    const std::uint64_t blocks = volume(grid);
    const std::uint64_t block_warps = (volume(launch.launch.block) + lane_count - 1) / lane_count;

    Trace trace{.kernel = kernel_.name, .launch = launch, .warps = blocks * block_warps};
    std::uint64_t effort_of_a_block = 1;
    const auto run_block = [&](const ChosenBlock& block) {
        if (trace.was_cut_short) return;
        const std::uint64_t before = tally.effort;
        tally.weight = block.weight;
        trace.was_cut_short = !runner.run(block.place, effort.most, stop);
        if (!trace.was_cut_short) trace.warps_traced += block_warps;
        effort_of_a_block = std::max(effort_of_a_block, tally.effort - before);
    };
    run_block({});
    const std::uint64_t first_signature = tally.signature();
    if (blocks > 1) run_block({last_block(grid)});
    const bool is_small = blocks <= effort.whole / effort_of_a_block;
    const std::uint64_t count = is_small ? blocks : std::min(effort.sampled / effort_of_a_block, most_chosen_blocks);
    const bool is_costly = effort_of_a_block > std::max(effort.sampled / 2, costly_block);
    if (!is_small && is_costly && blocks > 2 && tally.signature() == 2 * first_signature) {
        // The first block and the last did the same, so they stand for those between them.
        tally.scale(blocks, 2);
    } else if (!trace.was_cut_short) {
        for (const ChosenBlock& block : choose_other_blocks(grid, count)) run_block(block);
    }
    tally.fill(trace);
    return trace;
}

void Tracer::keep_record(TraceRecord& record, const TraceRecord* earlier) {
    record_ = &record;
    earlier_ = earlier != nullptr && earlier->code_key == record.code_key ? earlier : nullptr;
}

Trace Tracer::trace(const LaunchToTrace& launch, const TraceEffort& effort, const std::stop_token& stop) {
    if (record_ == nullptr) return trace_afresh(launch, effort, stop);
    std::shared_ptr<const Trace> trace = earlier_ != nullptr ? earlier_->find(launch, effort) : nullptr;
    if (!trace) trace = std::make_shared<const Trace>(trace_afresh(launch, effort, stop));
    if (!stop.stop_requested()) record_->entries.push_back({effort, trace});
    Trace result = *trace;
    result.launch.site_line = launch.site_line;
    return result;
}

Trace Tracer::trace_afresh(const LaunchToTrace& launch, const TraceEffort& effort, const std::stop_token& stop) {
    if (!steps_) steps_ = std::make_unique<tracing::KernelSteps>(program_, code_, tracing::StoredValues::ignored);
    Trace trace = run(*steps_, launch, tracing::Guesses::used, effort, stop);
    if (!launch.stated.block) trace.hazards.clear();
    // A hazard is only a suspicion if it may rest on a guess, or if it is between two stores that may write the same
    // value. A second trace, with no guesses and with the stored values, proves or drops it.
    const bool needs_proof = !states_everything(launch.stated) || std::ranges::any_of(trace.hazards, is_between_stores);
    if (!trace.hazards.empty() && needs_proof) {
        tracing::KernelSteps with_values(program_, code_, tracing::StoredValues::followed);
        trace.hazards = run(with_values, launch, tracing::Guesses::unknown, effort, stop).hazards;
    }
    return trace;
}

}  // namespace warpbench
