#include "analysis/control_flow.hpp"

#include <algorithm>
#include <numeric>

namespace warpbench {
namespace {

using Indices = std::vector<std::size_t>;

/// Finds the sets of blocks that can all reach each other, by Kosaraju's two passes. Dominators would miss a loop that
/// has two entries. It keeps its own stack, because a kernel can have more blocks than the call stack has room for.
class CycleFinder {
public:
    explicit CycleFinder(const std::vector<BasicBlock>& blocks) : blocks_(blocks), open_(blocks.size()) {}

    std::vector<Indices> cycles_among(const Indices& members) {
        Indices finished;
        for (const auto block : members) open_[block] = true;
        for (const auto block : members) walk(block, &BasicBlock::successors, finished);
        for (const auto block : members) open_[block] = true;
        std::ranges::reverse(finished);
        std::vector<Indices> cycles;
        for (const auto block : finished) {
            Indices component;
            walk(block, &BasicBlock::predecessors, component);
            if (component.empty()) continue;
            const bool is_cycle = component.size() > 1 || std::ranges::count(blocks_[block].successors, block) > 0;
            if (!is_cycle) continue;
            std::ranges::sort(component);
            cycles.push_back(std::move(component));
        }
        return cycles;
    }

private:
    /// Searches the open blocks depth first, and closes each. A block joins `finished` after all that it leads to.
    void walk(std::size_t start, Indices BasicBlock::* edges, Indices& finished) {
        if (!open_[start]) return;
        open_[start] = false;
        // Each entry is a block, and the number of its edges that have been followed.
        std::vector<std::pair<std::size_t, std::size_t>> stack{{start, 0}};
        while (!stack.empty()) {
            const auto block = stack.back().first;
            const auto edge = stack.back().second++;
            const Indices& next = blocks_[block].*edges;
            if (edge == next.size()) {
                finished.push_back(block);
                stack.pop_back();
            } else if (open_[next[edge]]) {
                open_[next[edge]] = false;
                stack.emplace_back(next[edge], 0);
            }
        }
    }

    const std::vector<BasicBlock>& blocks_;
    std::vector<bool> open_;  ///< whether the current pass has still to visit each block
};

}  // namespace

ControlFlow::ControlFlow(std::span<const FlowStep> steps) {
    find_blocks(steps);
    find_loops();
    follow_calls(steps);
}

void ControlFlow::find_blocks(std::span<const FlowStep> steps) {
    std::vector<bool> starts_block(steps.size() + 1);
    starts_block[0] = true;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].starts_function) starts_block[i] = true;
        if (!steps[i].falls_through || !steps[i].targets.empty()) starts_block[i + 1] = true;
        for (const auto target : steps[i].targets) starts_block[target] = true;
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (starts_block[i]) blocks_.push_back({.begin = i});
        blocks_.back().end = i + 1;
        block_of_.push_back(blocks_.size() - 1);
    }
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
        const std::size_t end = blocks_[block].end;
        Indices targets = steps[end - 1].targets;
        if (steps[end - 1].falls_through && end < steps.size() && !steps[end].starts_function) targets.push_back(end);
        for (const auto target : targets) {
            Indices& predecessors = blocks_[block_of_[target]].predecessors;
            if (!predecessors.empty() && predecessors.back() == block) continue;
            blocks_[block].successors.push_back(block_of_[target]);
            predecessors.push_back(block);
        }
    }
}

/// The inner loops of a loop are the cycles that are left without its header.
void ControlFlow::find_loops() {
    // The depth is limited because each level of nesting lists its blocks again, and tangled branches can make as many
    // levels as there are blocks.
    constexpr int deepest_loop = 64;
    CycleFinder finder(blocks_);
    Indices all(blocks_.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::pair<Indices, int>> regions{{std::move(all), 1}};
    while (!regions.empty()) {
        const auto [members, depth] = std::move(regions.back());
        regions.pop_back();
        for (Indices& cycle : finder.cycles_among(members)) {
            const auto is_outside = [&cycle](std::size_t block) { return !std::ranges::binary_search(cycle, block); };
            const auto entry = std::ranges::find_if(
                cycle, [&](std::size_t block) { return std::ranges::any_of(blocks_[block].predecessors, is_outside); });
            loops_.push_back({entry == cycle.end() ? cycle.front() : *entry, cycle, depth});
            std::erase(cycle, loops_.back().header);
            if (depth < deepest_loop) regions.emplace_back(std::move(cycle), depth + 1);
        }
    }
    std::ranges::sort(loops_, {}, &Loop::header);
    for (std::size_t i = 0; i < loops_.size(); ++i) {
        for (const auto block : loops_[i].blocks) {
            auto& innermost = blocks_[block].loop;
            if (!innermost || loops_[*innermost].depth < loops_[i].depth) innermost = i;
        }
    }
}

void ControlFlow::follow_calls(std::span<const FlowStep> steps) {
    // The number of passes is fixed, because a recursive call inside a loop would raise the depth for ever.
    constexpr int deepest_call_chain = 3;
    for (int pass = 0; pass < deepest_call_chain; ++pass) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            if (!steps[i].callee) continue;
            const int depth = depth_with_calls(i);
            const std::size_t first = block_of_[*steps[i].callee];
            if (blocks_[first].call_depth >= depth) continue;
            std::size_t end = first + 1;
            while (end < blocks_.size() && !steps[blocks_[end].begin].starts_function) ++end;
            const bool calls_itself = block_of_[i] >= first && block_of_[i] < end;
            if (calls_itself) continue;
            for (std::size_t block = first; block < end; ++block) blocks_[block].call_depth = depth;
        }
    }
}

int ControlFlow::loop_depth(std::size_t instruction) const {
    const auto& loop = blocks_[block_of_[instruction]].loop;
    return loop ? loops_[*loop].depth : 0;
}

int ControlFlow::depth_with_calls(std::size_t instruction) const {
    return loop_depth(instruction) + blocks_[block_of_[instruction]].call_depth;
}

std::vector<std::size_t> ControlFlow::instructions_of(const Loop& loop) const {
    Indices instructions;
    for (const auto block : loop.blocks) {
        for (auto i = blocks_[block].begin; i < blocks_[block].end; ++i) instructions.push_back(i);
    }
    return instructions;
}

std::size_t ControlFlow::closing_branch(const Loop& loop) const {
    std::size_t last = 0;
    for (const auto block : blocks_[loop.header].predecessors) {
        if (std::ranges::binary_search(loop.blocks, block)) last = std::max(last, blocks_[block].end - 1);
    }
    return last;
}

}  // namespace warpbench
