#pragma once

#include "model/sweep.hpp"

namespace warpbench {

/// Whether a point of a search was timed, and gave the outputs that `start` gave.
bool can_win(const SweepPoint& point, const SweepPoint& start);

/// Whether a point does not compile or fit. Most spaces have such points, and they are no sign of a fault.
bool is_ruled_out(const SweepPoint& point);

/// Returns the start of a search. It is null if the results are not those of a search, or have no time for the start.
const SweepPoint* start_point(const SweepResults& results);

/// Returns the points of a search that can win, the fastest first. The start is among them, and comes first in a tie.
std::vector<const SweepPoint*> contenders(const SweepResults& results);

/// Returns the point that has won its rematch against the start, or null if there is none.
const SweepPoint* winner_of(const SweepResults& results);

}  // namespace warpbench
