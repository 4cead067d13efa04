#include "findings/ptx_context.hpp"

#include "findings/ranking.hpp"
#include "model/sm_limits.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace warpbench {
namespace {

std::string_view predicate_of(std::string_view guard) {
    consume(guard, "!");
    return guard;
}

/// Whether a value is worked out from the thread's position alone, with no data and no loop.
bool is_position(std::string_view operand, const PtxValues& values) {
    const auto is_data_or_counter = [&values](const PtxInstruction& instruction) {
        return instruction.reads_memory() || values.only_definition(instruction.results().front()) == nullptr;
    };
    return std::ranges::none_of(values.slice(operand, is_data_or_counter),
                                [&](const PtxInstruction* i) { return is_data_or_counter(*i); });
}

}  // namespace

PtxContext::PtxContext(const PtxCode& listed, const Function* kernel,
                       const std::function<bool(const Loop&)>& is_users_loop)
    : code(listed), values(listed), facts(listed, kernel) {
    find_blocks_for_all();
    for (const Loop& loop : code.outline.flow.loops()) {
        LoopKind kind = LoopKind::work;
        if (waits(loop)) {
            kind = LoopKind::wait;
        } else if (strides_over_grid(loop)) {
            kind = LoopKind::grid;
        } else if (!is_users_loop(loop)) {
            kind = LoopKind::library;
        }
        loop_kinds_.push_back(kind);
    }
    weigh_regions();
}

std::optional<bool> PtxContext::value_for_few(std::string_view predicate, int depth) const {
    constexpr int deepest = 6;
    const PtxInstruction* definition = depth < deepest ? values.only_definition(predicate) : nullptr;
    if (definition == nullptr) return std::nullopt;
    const auto op = definition->opcode;
    if (op == "not") {
        const auto inner = value_for_few(definition->operand(1), depth + 1);
        return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (op == "and" || op == "or") {
        // An AND is true in few threads if either operand is, and an OR is false in few threads if either operand is.
        const bool rare_value = op == "and";
        if (value_for_few(definition->operand(1), depth + 1) == rare_value ||
            value_for_few(definition->operand(2), depth + 1) == rare_value)
            return rare_value;
    }
    if (op != "setp") return std::nullopt;
    for (const auto& [own, other] : {std::pair{1U, 2U}, std::pair{2U, 1U}}) {
        const AddressFact fact = facts.of(definition->operand(own));
        const int lane_bits = std::popcount(fact.lane_bits);
        if (!fact.per_thread || lane_bits == 1 || lane_bits == 2 || !is_position(definition->operand(own), values))
            continue;
        if (definition->has("eq") || definition->has("ne")) return definition->has("eq");
        const auto bound = ptx_integer(definition->operand(other));
        if (own == 1 && lane_bits > 0 && bound && *bound > 0 && *bound < warp_size / 2)
            return definition->has("lt") || definition->has("le");
    }
    return std::nullopt;
}

bool PtxContext::is_guard_for_few(std::string_view guard, bool passes) const {
    return !guard.empty() && value_for_few(predicate_of(guard), 0) == (passes != guard.starts_with('!'));
}

void PtxContext::find_blocks_for_all() {
    const auto& blocks = code.outline.flow.blocks();
    is_for_all_.resize(blocks.size());
    if (blocks.empty()) return;
    is_for_all_[0] = true;
    std::vector<std::size_t> pending{0};
    while (!pending.empty()) {
        const std::size_t block = pending.back();
        pending.pop_back();
        const PtxInstruction& last = code.instructions[blocks[block].end - 1];
        const bool forks = is_one_of(last.opcode, {"bra", "ret", "exit"});
        for (const std::size_t next : blocks[block].successors) {
            if (is_for_all_[next] || (forks && is_guard_for_few(last.guard, next != block + 1))) continue;
            is_for_all_[next] = true;
            pending.push_back(next);
        }
    }
}

bool PtxContext::waits(const Loop& loop) const {
    const auto& blocks = code.outline.flow.blocks();
    const auto is_elsewhere = [&](const PtxInstruction& i) { return code.loop_of(i) != &loop; };
    const auto is_outside = [&](std::size_t block) { return !std::ranges::binary_search(loop.blocks, block); };
    const auto polls = [&](const PtxInstruction* i) {
        if (is_elsewhere(*i) || !(i->is_ordered_access() || is_one_of(i->opcode, {"atom", "mbarrier"}))) return false;
        return values.is_invariant(ptx_address(i->memory_operand()).first, loop);
    };
    return std::ranges::any_of(loop.blocks, [&](std::size_t block) {
        if (std::ranges::none_of(blocks[block].successors, is_outside)) return false;
        const auto guard = code.instructions[blocks[block].end - 1].guard;
        return std::ranges::any_of(values.slice(predicate_of(guard), is_elsewhere), polls);
    });
}

bool PtxContext::strides_over_grid(const Loop& loop) const {
    const auto is_no_step = [&](const PtxInstruction& i) {
        return code.loop_of(i) != &loop || !is_one_of(i.opcode, {"add", "mad", "mov", "cvt"});
    };
    return std::ranges::any_of(code.outline.flow.instructions_of(loop), [&](std::size_t at) {
        const PtxInstruction& step = code.instructions[at];
        if (is_no_step(step) || step.operands.size() < 3 || !facts.of(step.operand(0)).has_grid_size) return false;
        bool has_stride = false;
        bool feeds_itself = false;
        for (const auto name : step.sources()) {
            if (values.is_invariant(name, loop)) {
                has_stride = has_stride || facts.of(name).has_grid_size;
            } else {
                feeds_itself = feeds_itself || std::ranges::count(values.slice(name, is_no_step), &step) > 0;
            }
        }
        return has_stride && feeds_itself;
    });
}

void PtxContext::weigh_regions() {
    const ControlFlow& flow = code.outline.flow;
    std::vector<std::size_t> outermost_first(flow.loops().size());
    std::iota(outermost_first.begin(), outermost_first.end(), 0);
    std::ranges::stable_sort(outermost_first, {}, [&flow](std::size_t loop) { return flow.loops()[loop].depth; });
    regions_.resize(flow.blocks().size());
    std::vector<int> depths(flow.blocks().size());
    for (const std::size_t loop : outermost_first) {
        if (loop_kinds_[loop] != LoopKind::work) continue;
        for (const std::size_t block : flow.loops()[loop].blocks) {
            regions_[block] = loop + 1;
            ++depths[block];
        }
    }
    region_shares_.resize(flow.loops().size() + 1);
    double total = 0;
    for (std::size_t block = 0; block < flow.blocks().size(); ++block) {
        const BasicBlock& span = flow.blocks()[block];
        const double weight = static_cast<double>(span.end - span.begin) * runs_at_depth(depths[block]);
        region_shares_[regions_[block]] += weight;
        total += weight;
    }
    for (double& share : region_shares_) share /= std::max(total, 1.0);
}

bool PtxContext::is_for_few_threads(const PtxInstruction& instruction) const {
    return !is_for_all_[code.block_of(instruction)] || is_guard_for_few(instruction.guard, true);
}

bool PtxContext::is_repeated(const PtxInstruction& instruction) const {
    return regions_[code.block_of(instruction)] != 0 && !is_in_wait(instruction);
}

bool PtxContext::is_repeated_most(const PtxInstruction& instruction) const {
    if (!is_repeated(instruction)) return false;
    const std::size_t region = regions_[code.block_of(instruction)];
    return std::ranges::all_of(code.outline.flow.loops()[region - 1].blocks,
                               [&](std::size_t block) { return regions_[block] == region; });
}

bool PtxContext::is_in_main_work(const PtxInstruction& instruction) const {
    const std::size_t region = regions_[code.block_of(instruction)];
    // A loop may run far more often than is assumed, so it needs less of a share than straight code does.
    const double least_share = region == 0 ? 0.5 : 0.1;
    return region_shares_[region] >= least_share && !is_for_few_threads(instruction);
}

bool PtxContext::is_in_wait(const PtxInstruction& instruction) const {
    const auto loop = code.outline.flow.blocks()[code.block_of(instruction)].loop;
    return loop && loop_kinds_[*loop] == LoopKind::wait;
}

bool PtxContext::runs_on_every_trip(const PtxInstruction& instruction) const {
    const Loop* loop = code.loop_of(instruction);
    if (loop == nullptr || !instruction.guard.empty()) return false;
    // The answer is no if some path round the loop leaves out the instruction's block.
    std::set<std::size_t> seen{code.block_of(instruction)};
    std::vector<std::size_t> pending{loop->header};
    while (!pending.empty()) {
        const std::size_t block = pending.back();
        pending.pop_back();
        if (!seen.insert(block).second) continue;
        for (const std::size_t next : code.outline.flow.blocks()[block].successors) {
            if (next == loop->header) return false;
            if (std::ranges::binary_search(loop->blocks, next)) pending.push_back(next);
        }
    }
    return true;
}

}  // namespace warpbench
