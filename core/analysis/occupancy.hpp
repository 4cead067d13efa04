#pragma once

#include "model/sm_limits.hpp"

#include <array>
#include <optional>

namespace warpbench {

/// What one block asks of an SM.
struct BlockUsage {
    int threads = 0;
    int registers = 0;  ///< for each thread
    std::int64_t static_shared_bytes = 0;
    std::int64_t dynamic_shared_bytes = 0;
    int barriers = 0;

    std::int64_t shared_bytes() const { return static_shared_bytes + dynamic_shared_bytes; }
    bool operator==(const BlockUsage&) const = default;
};

enum class Limiter : std::uint8_t { warps, registers, shared_memory, blocks, barriers };
inline constexpr std::array all_limiters{Limiter::warps, Limiter::registers, Limiter::shared_memory, Limiter::blocks,
                                         Limiter::barriers};
/// The name in JSON, such as "shared_memory".
std::string_view to_string(Limiter limiter);

/// The theoretical occupancy: the most blocks that an SM can hold at once, if they may use all its shared memory. The
/// occupancy that a launch achieves can only be measured.
struct Occupancy {
    Occupancy(const SmLimits& sm, const BlockUsage& block);

    SmLimits limits;
    BlockUsage usage;
    int blocks = 0;
    int warps = 0;

    double fraction() const { return static_cast<double>(warps) / limits.warps; }
    /// Returns the blocks that one resource alone would allow, or nothing if the block uses none of that resource.
    std::optional<int> blocks_by(Limiter limiter) const;
    /// Returns the resources that allow no more than `blocks`.
    std::vector<Limiter> limiters() const;
};

enum class OccupancyAxis : std::uint8_t { threads, registers, shared_bytes };

std::int64_t value_on(OccupancyAxis axis, const BlockUsage& usage);
BlockUsage with_value(OccupancyAxis axis, BlockUsage usage, std::int64_t value);

struct OccupancyPoint {
    std::int64_t value = 0;
    int warps = 0;
};

/// Returns the resident warps as the figure on `axis` runs through its range and the other figures stay as they are.
/// Of a run of values that give the same warps, only the last gets a point.
std::vector<OccupancyPoint> occupancy_curve(const Occupancy& now, OccupancyAxis axis);

}  // namespace warpbench
