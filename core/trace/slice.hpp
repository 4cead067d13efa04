#pragma once

#include "trace/flow_graph.hpp"

namespace warpbench::tracing {

/// Whether a trace works out the values that are stored to shared memory, which can be most of a kernel's arithmetic.
/// They are needed only to prove a race between two stores, or when a branch or an address depends on a load from
/// shared memory.
enum class StoredValues : std::uint8_t { ignored, followed };

/// Says for each instruction whether a branch, an address or a barrier can depend on its results. The others need only
/// be counted, and they are most of a typical kernel.
std::vector<bool> find_needed_results(const FlowGraph& graph, StoredValues stored);

/// Returns the registers that an instruction may write. If its operands are not modelled, the list may have too many.
std::vector<Register> written_registers(const Instruction& instruction);

/// Whether instructions of a class do nothing but give results.
bool only_computes(InstructionClass kind);

/// Whether the instruction may store to a thread's own stack.
bool may_store_locally(const Instruction& instruction);

}  // namespace warpbench::tracing
