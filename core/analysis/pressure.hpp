#pragma once

#include "analysis/sass_code.hpp"
#include "parse/listing/live_registers.hpp"

namespace warpbench {

/// The live general registers at each instruction of a section, as nvdisasm counts them.
struct Pressure {
    Pressure(const SassCode& code, const LiveRegisters& by_address);

    std::vector<int> live;
    int peak = 0;
    /// The highest instruction of each *hill*, in order. A hill is a stretch in which `live` comes near `peak`.
    std::vector<std::size_t> peaks;
};

/// What one source line became, with the calls inlined there.
struct LineCost {
    int instructions = 0;
    std::optional<int> peak_live{};

    bool operator==(const LineCost&) const = default;
};

/// Returns the cost of each line of `file`. `pressure` may be null.
std::map<int, LineCost> line_costs(const Listing& listing, const SassCode& code, std::uint32_t file,
                                   const Pressure* pressure);

}  // namespace warpbench
