#pragma once

#include "trace/flow_graph.hpp"
#include "trace/slots.hpp"

namespace warpbench::tracing {

enum class Results : std::uint8_t { unused, needed };

/// Never fails: the results of an instruction that is not understood become unknown.
Step decode(const FlowNode& node, Results results, Slots& slots);

}  // namespace warpbench::tracing
