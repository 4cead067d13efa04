#pragma once

#include "sweep/sweep_job.hpp"
#include "sweep/sweep_space.hpp"

namespace warpbench {

/// Returns the combinations of the axes' values that meet the conditions. `spec` is the job's spec with `all` spelt
/// out, and `defaults` are the default arguments of the template's parameters that have no axis.
Result<SweepSpace> points_that_qualify(const SweepSpec& spec, const SweepJob& job, const ParameterExpressions& defaults,
                                       const std::stop_token& stop);

/// Parses a value of the block axis, such as "16x16". The value must be valid, which `make_axis` ensures.
Dimensions block_sides(std::string_view value);

}  // namespace warpbench
