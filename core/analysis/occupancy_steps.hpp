#pragma once

#include "analysis/occupancy.hpp"

#include <string>

namespace warpbench {

/// The least that a block would have to give up for more blocks to fit.
struct OccupancyStep {
    int fewer_registers = 0;
    std::int64_t less_shared_bytes = 0;
    int more_blocks = 0;
};

/// Returns the most registers for each thread at which that many blocks fit, or nothing if no number is low enough.
std::optional<int> most_registers(const SmLimits& limits, int threads, int blocks);

/// Returns nothing when registers and shared memory are not what holds the blocks back.
std::optional<OccupancyStep> next_step(const Occupancy& now);

/// Describes a step, as in "8 fewer registers would fit one more block".
std::string step_text(const OccupancyStep& step);
/// Names the limiters, as in "registers and shared memory".
std::string limiters_text(const Occupancy& now);
std::string_view title_of(Limiter limiter);
/// Says why not even one block fits.
std::string misfit_text(const Occupancy& now);
/// Formats the occupancy, as in "75%" or "12.5%".
std::string percent_text(const Occupancy& now);

/// Says what a program must do to get the block's shared memory. Returns nothing if it gets that much by default.
std::optional<std::string> shared_memory_condition(const BlockUsage& usage);
/// Returns sentences on what would change the figures, the next step first. None of them speaks of speed.
std::vector<std::string> occupancy_remarks(const Occupancy& now);

}  // namespace warpbench
