#pragma once

#include "trace/flow_graph.hpp"

namespace warpbench::tracing {

/// Whether a trace works out what is stored to shared memory. That can be most of a kernel's arithmetic, and only the
/// proof of a race between two stores needs it, or a load from there that a branch or an address depends on.
enum class StoredValues : std::uint8_t { ignored, followed };

/// Says for each instruction whether a branch, an address or a barrier can depend on its results. The others need only
/// be counted, and they are most of a typical kernel.
std::vector<bool> find_needed_results(const FlowGraph& graph, StoredValues stored);

/// The registers that an instruction may write. For one whose operands are not modelled, this errs towards more.
std::vector<Register> written_registers(const Instruction& instruction);

/// Whether instructions of a class do nothing but give results.
bool only_computes(InstructionClass kind);

/// Whether the instruction may store to a thread's own stack.
bool may_store_locally(const Instruction& instruction);

}  // namespace warpbench::tracing
