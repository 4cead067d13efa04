#pragma once

#include "check/check.hpp"
#include "model/sweep.hpp"
#include "request/resolve.hpp"

/// A baseline is a results file with one point for each target and config that has been checked.
namespace warpbench {

/// Says how a build was made, as a sweep would. The point has no kernels yet.
SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build);

/// Reads the points of a baseline that is about to be replaced, if the file exists. Any other results file is refused,
/// since it may hold what cannot be made again.
Result<std::vector<SweepPoint>> points_saved_in(const fs::path& path);

/// Makes a baseline of the checked points, with what the earlier ones have of other targets, configs and kernels.
SweepResults updated_baseline(std::string source, std::vector<SweepPoint> earlier, std::vector<SweepPoint> checked,
                              Coverage coverage);

}  // namespace warpbench
