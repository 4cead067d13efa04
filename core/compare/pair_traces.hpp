#pragma once

#include "compare/comparison.hpp"

namespace warpbench {

/// Gives a pair the traces that the comparison's sides have of it. A kernel with no launch of its own is traced again
/// with the other side's, if that fits it, and its side of the comparison keeps the new trace.
void add_pair_traces(KernelPair& pair, Comparison& comparison, const std::stop_token& stop);

}  // namespace warpbench
