#pragma once

#include "trace/slice.hpp"
#include "trace/slots.hpp"

namespace warpbench::tracing {

/// What a trace must assume of the code that it skips because a branch is unknown.
struct Detour {
    Region region;
    std::vector<Slot> written{};
    std::vector<Slot> barriers{};  ///< the convergence barriers that lanes may leave or reach in it
    bool stores_locally = false;
    bool stores_shared = false;
    bool calls_outside = false;
    bool may_wait = false;  ///< The code may wait for another thread in a way that the trace cannot see.
    bool syncs_block = false;
};

/// A kernel's SASS, decoded for tracing. It does not depend on a launch, and points into the program.
class KernelSteps {
public:
    KernelSteps(const SassProgram& program, const SassCode& kernel, StoredValues stored);

    const FlowGraph& graph() const { return graph_; }
    const Slots& slots() const { return slots_; }
    const Step& operator[](Index at) const { return steps_[step_numbers_[at]]; }
    /// Returns the first instruction at or after `at` that has a step to run. Those before it are only counted.
    Index next_to_run(Index at) const { return next_to_run_[at]; }
    std::size_t access_count() const { return access_count_; }
    StoredValues stored_values() const { return stored_; }
    /// Whether a plain load of shared memory may be the first half of an atomic that is made of a compare-and-swap.
    bool swaps_shared_memory() const { return swaps_shared_memory_; }

    const Detour& detour_after(Index branch, Ways ways);

private:
    FlowGraph graph_;
    StoredValues stored_;
    Slots slots_;
    std::vector<Step> steps_;  ///< The first does nothing, and the second ends a trace that runs off the code.
    std::vector<Index> step_numbers_;
    std::vector<Index> next_to_run_;
    std::size_t access_count_ = 0;
    bool swaps_shared_memory_ = false;
    std::map<std::pair<Index, Ways>, Detour> detours_;
};

}  // namespace warpbench::tracing
