#pragma once

#include "check/baseline_entries.hpp"
#include "check/check.hpp"
#include "model/sweep.hpp"
#include "request/resolve.hpp"

/// A baseline is a results file with one point for each source, target, config and database entry that was checked.
namespace warpbench {

/// Says how a build was made, as a sweep would. The point has no kernels yet.
SweepPoint point_of(const Request& request, const Toolkit& toolkit, const Build& build);

/// Fails if `save_baseline` would refuse this file, and writes nothing.
Result<> try_saving_baseline(const fs::path& path);

struct CheckedPoint {
    SweepPoint point;
    TargetEntries entries;
    std::shared_ptr<const Build> build;  ///< It has all the kernels, also when only one was checked.
};

/// Puts the checked points into a baseline. It keeps what the file has by then of other sources, targets, configs,
/// entries and kernels. A file that holds another sweep is refused. Returns notes on what became of other points.
Result<std::vector<std::string>> save_baseline(const fs::path& path, const fs::path& source,
                                               std::span<const CheckedPoint> checked, Coverage coverage);

}  // namespace warpbench
