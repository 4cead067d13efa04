#pragma once

#include "check/check.hpp"

namespace warpbench {

/// Gives each breach the source lines that use up the resource, or else its kernel's first line. A breach that already
/// has lines from a trace only gets their text. `checked` has an entry for each of `kernels`. Counting live registers
/// is slow, so it is done only for the first `most_counted` kernels that have a breach.
void add_breach_lines(std::span<CheckedKernel> checked, std::span<const Function> kernels,
                      const InspectionWithBlocks& inspected, std::size_t most_counted, const CompileOptions& options,
                      const std::stop_token& stop);

}  // namespace warpbench
