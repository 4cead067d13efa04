#pragma once

#include "check/baseline_entries.hpp"
#include "check/check.hpp"
#include "model/sweep.hpp"
#include "request/resolve.hpp"

#include <functional>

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

/// Puts the checked points into a baseline. Whatever the file holds at that moment for other sources, targets, configs,
/// entries and kernels is kept. A file that holds another sweep is refused. Returns notes on what became of other
/// points.
Result<std::vector<std::string>> save_baseline(const fs::path& path, const fs::path& source,
                                               std::span<const CheckedPoint> checked, Coverage coverage);

// These are the parts of `save_baseline` that the saving of a project shares.
Result<> update_baseline(const fs::path& path, const std::function<void(SweepResults&)>& edit);
/// Adds a point, in the place of the one for its source, target, config and entry.
void put_point(std::vector<SweepPoint>& points, SweepPoint point, const TargetEntries& entries, Coverage coverage,
               std::vector<std::string>& notes);
/// Returns a point without whatever differs between checkouts, and without whatever an edit can change while the
/// figures stay the same.
SweepPoint brief_point(const CheckedPoint& checked);

}  // namespace warpbench
