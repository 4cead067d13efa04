#pragma once

#include "diff/compared_kernel.hpp"

namespace warpbench {

/// What differs between two kernels besides the order of their callees.
enum class BesidesCalleeOrder : std::uint8_t { nothing, control_bits, more };

/// ptxas places the copies of a kernel's callees in the order of their names, so a rename can move them, and with them
/// every code address in instructions and data. The answer is `more` if no copy has moved.
///
/// Such an address has no relocation, and looks like any number. So the caller must have shown that the two kernels
/// have the same PTX, which rules out that a plain number has changed in the same way.
BesidesCalleeOrder difference_besides_callee_order(const ComparedKernel& a, const ComparedKernel& b);

}  // namespace warpbench
