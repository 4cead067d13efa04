#pragma once

#include "trace/lanes.hpp"

/// Works out what one run of an access costs, by the rules with which Nsight Compute counts. The rules were fitted to
/// its counts of scattered patterns on an H100, and the kernels of tests/fixtures/traces test them.
namespace warpbench::tracing {

struct WarpAccess {
    LaneAddresses addresses{};
    LaneMask lanes = 0;
    Word bytes = 4;  ///< for each lane
};

/// The cost is in sectors for global and local memory, and in passes for shared memory.
struct AccessCost {
    Word used = 0;
    Word ideal = 0;
    Word group_lanes = lane_count;  ///< How many lanes shared memory serves at a time.
    bool is_exact = true;           ///< If false, the GPU follows no known rule here, and its counts may differ.
};

/// How the banks of shared memory serve an instruction.
enum class BankRule : std::uint8_t {
    shares_words,      ///< Lanes that use one word are served together.
    shares_and_pairs,  ///< The same, and a wide load whose lanes agree in pairs has groups of twice the size.
    serial,            ///< Each lane takes its own turn, as in an atomic.
    serial_twice,      ///< A compare-and-swap takes two turns.
};

AccessCost sector_cost(const WarpAccess& access);
AccessCost pass_cost(const WarpAccess& access, BankRule rule);
Word local_sectors(const WarpAccess& access);

/// An asynchronous copy that passes through L1 also waits for the banks in which its source lies there.
AccessCost cached_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination);
/// The passes of a copy that bypasses L1 are exact only if no banks conflict. Unless the copy can fill with zeros, each
/// group of lanes must also move one cache line to one row of banks, in order or swizzled.
AccessCost bypassing_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination, bool can_fill);
/// A copy that bypasses L1 fetches a sector for each lane. Two neighbouring lanes share a fetch only if they lie in one
/// sector of both the source and the destination.
AccessCost bypassing_copy_sector_cost(const WarpAccess& source, const WarpAccess& destination);

}  // namespace warpbench::tracing
