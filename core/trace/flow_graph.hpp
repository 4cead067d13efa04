#pragma once

#include "analysis/program.hpp"
#include "model/trace.hpp"

namespace warpbench::tracing {

/// An instruction's number in a `FlowGraph`.
using Index = std::uint32_t;

struct FlowNode {
    const SassCode* code = nullptr;
    const Instruction* instruction = nullptr;
    std::vector<Index> successors{};  ///< in its own function
    std::vector<Index> callees{};     ///< the first instruction of each function that it may call
    std::optional<Index> target{};    ///< where its label leads
    bool exits = false;
    bool returns = false;

    CodePlace place() const { return {code->section->name, instruction->row->address}; }
};

/// The code between a branch and the place where all its paths rejoin.
struct Region {
    std::vector<Index> own{};     ///< The code in the branch's function. It has the branch only if a loop leads back.
    std::vector<Index> called{};  ///< The code of the functions that the region calls.
    std::optional<Index> end{};   ///< It is unset if the paths rejoin only where the function ends.
    bool may_exit = false;
    bool may_loop = false;
};

/// Whether all the lanes of a warp take the same path at a branch, or may diverge.
enum class Ways : std::uint8_t { together, apart };

/// A kernel's instructions, followed by those of the other sections that it calls.
class FlowGraph {
public:
    FlowGraph(const SassProgram& program, const SassCode& kernel);

    const std::vector<FlowNode>& nodes() const { return nodes_; }
    const FlowNode& operator[](Index at) const { return nodes_[at]; }
    Index size() const { return static_cast<Index>(nodes_.size()); }
    /// Finds the instruction at an address in the section of `near`.
    std::optional<Index> find(Index near, std::uint64_t address) const;

    /// Diverged lanes run together again only after a BSYNC or a WARPSYNC, so with `Ways::apart` the region extends to
    /// such an instruction.
    Region region_after(Index branch, Ways ways);

private:
    void add_section(const SassCode& code);
    void link(Index at, const SassProgram& program);
    void find_meeting_points();
    /// Whether the instruction makes all the lanes that diverged in `before` run together again.
    bool gathers(Index at, const Region& before) const;
    Region region_between(Index branch, Index end) const;

    std::vector<FlowNode> nodes_;
    std::map<const SassCode*, Index> starts_;
    /// Each node's immediate post-dominator. `size()` stands for the end of its function.
    std::vector<Index> meeting_points_;
};

}  // namespace warpbench::tracing
