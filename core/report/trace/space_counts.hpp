#pragma once

#include "model/trace.hpp"

namespace warpbench {

/// The counters that measure the traffic to one memory space, and the words for them.
struct SpaceCounts {
    MemorySpace space;
    std::string_view name;
    std::string_view one;
    std::string_view many;
    std::uint64_t Counters::* used;
    std::uint64_t Counters::* ideal;

    bool has_traffic(const Counters& counters) const { return !counters.knows(used) || counters.*used > 0; }
};

/// The entries are in the order of `MemorySpace`.
inline constexpr auto counts_by_space = std::to_array<SpaceCounts>({
    {MemorySpace::global, "global sectors", "sector", "sectors", &Counters::sectors, &Counters::ideal_sectors},
    {MemorySpace::shared, "shared passes", "pass", "passes", &Counters::wavefronts, &Counters::ideal_wavefronts},
    {MemorySpace::local, "local sectors", "local", "local", &Counters::local_sectors, &Counters::local_sectors},
});

}  // namespace warpbench
