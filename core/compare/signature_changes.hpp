#pragma once

#include "compare/comparison.hpp"

/// What the names and the parameters of a pair's kernels explain.
namespace warpbench {

/// Returns a change if the PTX is the same, the code is not, and only one side's mangled name contains "cutlass". ptxas
/// schedules such a kernel differently.
std::optional<Change> name_change(const KernelPair& pair);

/// If an array's elements have another size in B, its accesses only seem to have been split or joined. This replaces
/// those changes with one that names the two types.
void explain_element_sizes(KernelPair& pair);

}  // namespace warpbench
