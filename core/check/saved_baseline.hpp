#pragma once

#include "check/check.hpp"
#include "model/sweep.hpp"
#include "request/resolve.hpp"

/// A baseline is a results file with one point for each source, target and config that has been checked.
namespace warpbench {

/// Says how a build was made, as a sweep would. The point has no kernels yet.
SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build);

/// Fails if `save_baseline` would refuse this file, and writes nothing.
Result<> try_saving_baseline(const fs::path& path);

/// Puts the checked points, of which there is at least one, into a baseline. It keeps what the file has by then of
/// other sources, targets, configs and kernels. A file that holds another sweep is refused.
Result<> save_baseline(const fs::path& path, const fs::path& source, std::span<const SweepPoint> checked,
                       Coverage coverage);

}  // namespace warpbench
