#pragma once

#include "check/check.hpp"

namespace warpbench {

/// Gives each of a kernel's breaches the source lines that use up the resource, or else the kernel's first line. A
/// breach that has its lines from a trace is only given their text.
void add_breach_lines(CheckedKernel& checked, const Function& kernel, const InspectionWithBlocks& inspected,
                      const CompileOptions& options, const std::stop_token& stop);

}  // namespace warpbench
