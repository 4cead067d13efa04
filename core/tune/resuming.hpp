#pragma once

#include "sweep/built_point.hpp"

namespace warpbench {

/// Hashes all that a search's points depend on besides their coordinates. `start` has been timed.
std::string search_fingerprint(const SweepJob& job, const BuiltPoint& start);

/// Returns the points of `earlier` that are still valid and lie in the plan's space, apart from the start. `search`
/// must already have its fingerprint. It gets the number of those points, their seconds, and notes on what is left out.
std::vector<SweepPoint> points_to_resume(SweepResults earlier, const SweepPlan& plan, const SweepPoint& start,
                                         Search& search);

}  // namespace warpbench
