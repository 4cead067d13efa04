#include "analysis/pressure.hpp"

#include <algorithm>

namespace warpbench {

Pressure::Pressure(const SassCode& code, const LiveRegisters& by_address) {
    for (const auto& instruction : code.instructions) {
        const auto found = by_address.find(instruction.row->address);
        live.push_back(found == by_address.end() ? 0 : found->second);
        peak = std::max(peak, live.back());
    }
    // A hill ends at a lower count than it starts at. Otherwise each small dip near the peak would start another hill.
    const int step = std::max(1, peak / 10);
    bool on_hill = false;
    for (std::size_t i = 0; i < live.size(); ++i) {
        if (!on_hill && live[i] >= peak - step) {
            peaks.push_back(i);
            on_hill = true;
        }
        if (on_hill && live[i] > live[peaks.back()]) peaks.back() = i;
        if (live[i] < peak - (2 * step)) on_hill = false;
    }
}

std::map<int, LineCost> line_costs(const Listing& listing, const SassCode& code, std::uint32_t file,
                                   const Pressure* pressure) {
    std::map<int, LineCost> costs;
    for (std::size_t i = 0; i < code.instructions.size(); ++i) {
        const Origin& origin = listing.origins[code.instructions[i].row->origin];
        for (auto level = origin.begin(); level != origin.end(); ++level) {
            if (level->file != file) continue;
            // A line can stand at several levels of one chain of inlined calls, and counts only once.
            if (std::find(origin.begin(), level, *level) != level) continue;
            LineCost& cost = costs[level->line];
            ++cost.instructions;
            if (pressure != nullptr) cost.peak_live = std::max(cost.peak_live.value_or(0), pressure->live[i]);
        }
    }
    return costs;
}

}  // namespace warpbench
