#pragma once

#include "analysis/occupancy.hpp"
#include "analysis/ptx_code.hpp"
#include "model/finding.hpp"

namespace warpbench {

/// Reports a launch that cannot fit, or that is just past an occupancy step. This is the one rule that depends on the
/// launch as well as on the build. `kernel` is where the kernel begins.
std::optional<Finding> find_occupancy_edge(const Occupancy& occupancy, const LaunchBounds& bounds, const Place& kernel);

}  // namespace warpbench
