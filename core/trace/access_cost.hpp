#pragma once

#include "trace/lanes.hpp"

/// What one run of an access costs, by the rules with which Nsight Compute counts. They were fitted to its counts of
/// scattered patterns on an H100, and the kernels of tests/fixtures/traces hold them to it.
namespace warpbench::tracing {

struct WarpAccess {
    LaneAddresses addresses{};
    LaneMask lanes = 0;
    Word bytes = 4;  ///< for each lane
};

struct AccessCost {
    Word used = 0;
    Word ideal = 0;
    Word group_lanes = lane_count;
    bool is_exact = true;  ///< If not, the counts are by the plainest rule, and the GPU's may differ.
};

/// How the banks of shared memory serve an instruction.
enum class BankRule : std::uint8_t {
    shares_words,      ///< Lanes that use one word are served together.
    shares_and_pairs,  ///< So too, and a wide load whose lanes agree in pairs is served in groups of twice the size.
    serial,            ///< Each lane takes its own turn, as in an atomic.
    serial_twice,      ///< A compare-and-swap takes two turns.
};

AccessCost sector_cost(const WarpAccess& access);
AccessCost pass_cost(const WarpAccess& access, BankRule rule);
Word local_sectors(const WarpAccess& access);

/// An asynchronous copy that passes through L1 also waits for the banks in which its source lies there.
AccessCost cached_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination);
/// The passes of a copy that bypasses L1 are known only where each group of lanes moves one line to one row of banks,
/// in order or swizzled. If it can fill with zeros, they are known wherever no banks conflict.
AccessCost bypassing_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination, bool can_fill);
/// A copy that bypasses L1 fetches a sector for each lane, unless two lanes fill one sector's room in shared memory.
AccessCost bypassing_copy_sector_cost(const WarpAccess& source, const WarpAccess& destination);

}  // namespace warpbench::tracing
