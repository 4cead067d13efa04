#pragma once

#include "inspect/traced_kernel.hpp"
#include "report/json_values.hpp"

namespace warpbench {

/// The launch, the extent and the totals of a trace.
Json trace_summary_json(const TracedKernel& traced);
/// The same with the kernel's names, its findings, and the counts of its lines and instructions.
Json trace_json(const std::shared_ptr<const TracedKernel>& traced);

}  // namespace warpbench
