#pragma once

#include "sweep/sweep_job.hpp"
#include "sweep/sweep_space.hpp"

namespace warpbench {

/// Returns the combinations of the axes' values that meet the conditions. `spec` is the job's, spelt out, and
/// `defaults` are those that its template's other parameters follow.
Result<SweepSpace> points_that_qualify(const SweepSpec& spec, const SweepJob& job, const ParameterExpressions& defaults,
                                       const std::stop_token& stop);

/// Returns the sides of a value of the block axis, which has been checked.
Dimensions block_sides(std::string_view value);

}  // namespace warpbench
