#pragma once

#include "sweep/built_point.hpp"

namespace warpbench {

/// Hashes all that a search's points depend on besides their coordinates. `start` has been timed.
std::string search_fingerprint(const SweepJob& job, const BuiltPoint& start);

/// Returns the points of `earlier` that still hold and lie in the plan's space, apart from the start. It adds to
/// `search`, which has its fingerprint, how many those are and what was left out.
std::vector<SweepPoint> points_to_resume(SweepResults earlier, const SweepPlan& plan, const SweepPoint& start,
                                         Search& search);

}  // namespace warpbench
