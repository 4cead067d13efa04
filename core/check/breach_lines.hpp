#pragma once

#include "check/check.hpp"

namespace warpbench {

/// Whether nvdisasm is run to find the lines at which the most registers are live.
enum class LiveCount : std::uint8_t { made, skipped };

/// Gives each of a kernel's breaches the source lines that use up the resource, or else the kernel's first line. A
/// breach that has its lines from a trace is only given their text.
void add_breach_lines(CheckedKernel& checked, const Function& kernel, const InspectionWithBlocks& inspected,
                      LiveCount live_count, const CompileOptions& options, const std::stop_token& stop);

}  // namespace warpbench
