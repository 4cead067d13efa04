#pragma once

#include "diff/compared_kernel.hpp"

namespace warpbench {

/// ptxas places the copies of a kernel's callees in the order of their names, so a rename can move them, and with them
/// every code address in instructions and data. Returns whether that is all that sets two kernels' bytes apart.
///
/// Such an address has no relocation, and looks like any number. So the caller must have shown that the two kernels
/// have the same PTX, which rules out that a plain number has changed in the same way.
bool differ_only_in_callee_order(const ComparedKernel& a, const ComparedKernel& b);

}  // namespace warpbench
