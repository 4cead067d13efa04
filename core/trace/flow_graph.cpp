#include "trace/flow_graph.hpp"

#include <algorithm>
#include <limits>

namespace warpbench::tracing {
namespace {

constexpr Index unvisited = std::numeric_limits<Index>::max();

/// Returns the nodes from which `root` can be reached, in the postorder of a depth-first search backwards from `root`.
/// So `root` comes last.
std::vector<Index> postorder_from(Index root, const std::vector<std::vector<Index>>& predecessors) {
    std::vector<Index> order;
    std::vector<bool> is_seen(predecessors.size());
    std::vector<std::pair<Index, std::size_t>> path{{root, 0}};
    while (!path.empty()) {
        const Index node = path.back().first;
        const std::size_t edge = path.back().second++;
        if (edge == predecessors[node].size()) {
            order.push_back(node);
            path.pop_back();
        } else if (const Index next = predecessors[node][edge]; !is_seen[next]) {
            is_seen[next] = true;
            path.emplace_back(next, 0);
        }
    }
    return order;
}

}  // namespace

FlowGraph::FlowGraph(const SassProgram& program, const SassCode& kernel) {
    add_section(kernel);
    // Linking a call may add the section that it leads to.
    for (Index at = 0; at < size(); ++at) link(at, program);
}

void FlowGraph::add_section(const SassCode& code) {
    if (!starts_.emplace(&code, size()).second) return;
    for (const Instruction& instruction : code.instructions) nodes_.push_back({&code, &instruction});
}

void FlowGraph::link(Index at, const SassProgram& program) {
    const SassCode& code = *nodes_[at].code;
    const Instruction& instruction = *nodes_[at].instruction;
    const Index start = starts_.at(&code);
    const auto index_of = [start](std::size_t own) { return start + static_cast<Index>(own); };

    std::optional<Index> target;
    if (const std::string_view label = instruction.label(); !label.empty()) {
        const auto own = code.outline.labels.find(label);
        const SassCode* other = instruction.is_call() ? program.code_named(label) : nullptr;
        if (own != code.outline.labels.end()) {
            target = index_of(own->second.instruction);
        } else if (other != nullptr && !other->instructions.empty()) {
            add_section(*other);
            target = starts_.at(other);
        }
    }

    FlowNode& node = nodes_[at];
    node.target = target;
    node.exits = instruction.opcode == "EXIT";
    node.returns = instruction.opcode == "RET";
    if (instruction.is_call() && instruction.operands.size() == 1 && target) {
        node.callees = {*target};
    } else if (instruction.is_call() && instruction.has("REL")) {
        // A call through a register may lead to any function in the section, apart from the kernel itself.
        for (const auto& [name, label] : code.outline.labels) {
            if (!name.starts_with('.') && label.instruction != 0) node.callees.push_back(index_of(label.instruction));
        }
    }

    // A trap ends the whole launch, so no count depends on what follows it.
    if (instruction.opcode == "BPT" && instruction.has("TRAP") && instruction.guard.empty()) return;
    const ControlFlow& flow = code.outline.flow;
    const BasicBlock& block = flow.blocks()[flow.block_of(at - start)];
    if (index_of(block.end) != at + 1) {
        node.successors = {at + 1};
        return;
    }
    for (const std::size_t next : block.successors) node.successors.push_back(index_of(flow.blocks()[next].begin));
}

std::optional<Index> FlowGraph::find(Index near, std::uint64_t address) const {
    const SassCode* code = nodes_[near].code;
    if (!std::in_range<std::uint32_t>(address)) return std::nullopt;
    const auto own = code->instruction_at(static_cast<std::uint32_t>(address));
    if (!own) return std::nullopt;
    return starts_.at(code) + static_cast<Index>(*own);
}

/// This is the iterative algorithm of Cooper, Harvey and Kennedy, on the reversed graph.
void FlowGraph::find_meeting_points() {
    const Index end = size();
    std::vector<std::vector<Index>> predecessors(end + 1);
    for (Index at = 0; at < end; ++at) {
        for (const Index next : nodes_[at].successors) predecessors[next].push_back(at);
        if (nodes_[at].exits || nodes_[at].returns) predecessors[end].push_back(at);
    }
    const std::vector<Index> order = postorder_from(end, predecessors);
    std::vector<std::size_t> rank(end + 1);
    for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

    meeting_points_.assign(end + 1, unvisited);
    meeting_points_[end] = end;
    const auto common = [&](Index a, Index b) {
        while (a != b) {
            while (rank[a] < rank[b]) a = meeting_points_[a];
            while (rank[b] < rank[a]) b = meeting_points_[b];
        }
        return a;
    };
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (std::size_t i = order.size() - 1; i-- > 0;) {
            const FlowNode& node = nodes_[order[i]];
            Index point = node.exits || node.returns ? end : unvisited;
            for (const Index next : node.successors) {
                if (meeting_points_[next] == unvisited) continue;
                point = point == unvisited ? next : common(point, next);
            }
            if (meeting_points_[order[i]] != point) has_changed = true;
            meeting_points_[order[i]] = point;
        }
    }
    std::ranges::replace(meeting_points_, unvisited, end);
}

bool FlowGraph::gathers(Index at, const Region& before) const {
    const Instruction& instruction = *nodes_[at].instruction;
    if (!instruction.guard.empty()) return false;
    if (instruction.opcode == "WARPSYNC") return instruction.has("ALL") || instruction.operand(0) == "0xffffffff";
    if (instruction.opcode != "BSYNC") return false;
    // A convergence barrier that is set up after the lanes have diverged gathers only some of them.
    return std::ranges::none_of(before.own, [&](Index inside) {
        const Instruction& other = *nodes_[inside].instruction;
        return other.opcode == "BSSY" && other.operand(0) == instruction.operand(0);
    });
}

Region FlowGraph::region_between(Index branch, Index end) const {
    Region region{.may_exit = nodes_[branch].exits};
    if (end != size()) region.end = end;
    std::vector<bool> is_seen(size());
    const auto gather = [&](std::vector<Index> open, std::vector<Index>& into, Index stop, bool follows_calls) {
        while (!open.empty()) {
            const Index at = open.back();
            open.pop_back();
            if (at == stop || is_seen[at]) continue;
            is_seen[at] = true;
            into.push_back(at);
            if (nodes_[at].exits) region.may_exit = true;
            for (const Index next : nodes_[at].successors) {
                if (next <= at && next != stop) region.may_loop = true;
                open.push_back(next);
            }
            if (follows_calls) open.insert(open.end(), nodes_[at].callees.begin(), nodes_[at].callees.end());
        }
    };
    gather(nodes_[branch].successors, region.own, end, false);
    if (is_seen[branch]) region.may_loop = true;

    std::vector<Index> callees = nodes_[branch].callees;
    for (const Index at : region.own)
        callees.insert(callees.end(), nodes_[at].callees.begin(), nodes_[at].callees.end());
    // The code of a recursive function belongs in both `own` and `called`.
    is_seen.assign(size(), false);
    gather(std::move(callees), region.called, size(), true);
    return region;
}

Region FlowGraph::region_after(Index branch, Ways ways) {
    if (meeting_points_.empty()) find_meeting_points();
    for (Index end = meeting_points_[branch];; end = meeting_points_[end]) {
        const bool may_end_here = end == size() || ways == Ways::together || gathers(end, {});
        if (!may_end_here) continue;
        Region region = region_between(branch, end);
        // Lanes that exit in a callee never reach `end`, so the region then extends to the end of the function.
        if (region.may_exit && end != size()) return region_between(branch, size());
        if (end == size() || ways == Ways::together || gathers(end, region)) return region;
    }
}

}  // namespace warpbench::tracing
