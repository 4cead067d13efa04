#include "analysis/occupancy.hpp"

#include <algorithm>

namespace warpbench {
namespace {

constexpr int thread_register_unit = 8;

template <class T>
T round_up(T value, T unit) {
    return (value + unit - 1) / unit * unit;
}

int warps_in(const BlockUsage& block) {
    return std::max(1, round_up(block.threads, warp_size) / warp_size);
}

int blocks_by_registers(const SmLimits& sm, const BlockUsage& block) {
    const int warp_registers = round_up(block.registers, thread_register_unit) * warp_size;
    // A launch is admitted as if its warps came in fours, even on sm_60 with its two partitions.
    if (block.registers > max_thread_registers || warp_registers * round_up(warps_in(block), 4) > sm.block_registers)
        return 0;
    // All of a warp's registers lie in one partition of the SM, so what is left over in each is lost.
    const int partition_warps = sm_registers / sm.partitions / warp_registers;
    return partition_warps * sm.partitions / warps_in(block);
}

}  // namespace

std::string_view to_string(Limiter limiter) {
    constexpr std::array<std::string_view, all_limiters.size()> names{"warps", "registers", "shared_memory", "blocks",
                                                                      "barriers"};
    return names.at(static_cast<std::size_t>(limiter));
}

Occupancy::Occupancy(const SmLimits& sm, const BlockUsage& block) : limits(sm), usage(block), blocks(sm.blocks) {
    for (const auto limiter : all_limiters) blocks = std::min(blocks, blocks_by(limiter).value_or(blocks));
    warps = blocks * warps_in(usage);
}

std::optional<int> Occupancy::blocks_by(Limiter limiter) const {
    const auto shared = round_up(usage.shared_bytes() + limits.reserved_shared_bytes, limits.shared_unit);
    switch (limiter) {
        case Limiter::warps:
            return usage.threads > max_block_threads ? 0 : limits.warps / warps_in(usage);
        case Limiter::registers:
            if (usage.registers == 0) break;
            return blocks_by_registers(limits, usage);
        case Limiter::shared_memory:
            if (shared == 0) break;
            if (usage.shared_bytes() > limits.block_shared_bytes) return 0;
            return static_cast<int>(limits.shared_bytes / shared);
        case Limiter::blocks:
            return limits.blocks;
        case Limiter::barriers:
            if (limits.barriers == 0 || usage.barriers == 0) break;
            return limits.barriers / usage.barriers;
    }
    return std::nullopt;
}

std::vector<Limiter> Occupancy::limiters() const {
    std::vector<Limiter> found;
    std::ranges::copy_if(all_limiters, std::back_inserter(found),
                         [this](Limiter limiter) { return blocks_by(limiter) == blocks; });
    return found;
}

std::int64_t value_on(OccupancyAxis axis, const BlockUsage& usage) {
    if (axis == OccupancyAxis::shared_bytes) return usage.shared_bytes();
    return axis == OccupancyAxis::threads ? usage.threads : usage.registers;
}

BlockUsage with_value(OccupancyAxis axis, BlockUsage usage, std::int64_t value) {
    switch (axis) {
        case OccupancyAxis::threads:
            usage.threads = static_cast<int>(value);
            break;
        case OccupancyAxis::registers:
            usage.registers = static_cast<int>(value);
            break;
        case OccupancyAxis::shared_bytes:
            usage.static_shared_bytes = 0;
            usage.dynamic_shared_bytes = value;
            break;
    }
    return usage;
}

std::vector<OccupancyPoint> occupancy_curve(const Occupancy& now, OccupancyAxis axis) {
    const BlockUsage step_on_each_axis{warp_size, 1, now.limits.shared_unit};
    const BlockUsage last_on_each_axis{max_block_threads, max_thread_registers, now.limits.block_shared_bytes};
    const auto step = value_on(axis, step_on_each_axis);
    const auto last = value_on(axis, last_on_each_axis);
    std::vector<OccupancyPoint> curve;
    for (auto value = axis == OccupancyAxis::shared_bytes ? 0 : step; value <= last; value += step) {
        const int warps = Occupancy(now.limits, with_value(axis, now.usage, value)).warps;
        if (!curve.empty() && curve.back().warps == warps) curve.pop_back();
        curve.push_back({value, warps});
    }
    return curve;
}

}  // namespace warpbench
