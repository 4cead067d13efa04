#pragma once

#include "diff/compared_kernel.hpp"

namespace warpbench {

enum class VerdictKind : std::uint8_t { identical, renamed_registers, rescheduled, different, unknown };
std::string_view to_string(VerdictKind kind);

struct Verdict {
    VerdictKind kind = VerdictKind::unknown;
    std::string reason{};  ///< a clause that says what was found
};

/// Compares two kernels with their callees, the data that they refer to and their properties. Any difference that is
/// not known to be harmless makes the verdict `different`, or `unknown` if its meaning is not known.
Verdict code_verdict(const ComparedKernel& a, const ComparedKernel& b);

/// Compares the PTX of two kernels, with every declaration that they can reach. The verdict is `identical` when only
/// names and lines differ, `renamed_registers` when the virtual registers are numbered otherwise, and else `different`.
/// It is `unknown` when a side lacks some of that PTX.
Verdict ptx_verdict(const ComparedKernel& a, const ComparedKernel& b);

}  // namespace warpbench
