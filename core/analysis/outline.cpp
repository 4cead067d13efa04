#include "analysis/outline.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The jumps to one row that share a lane, and the first and the last row that they span.
struct Bundle {
    std::size_t first = 0;
    std::size_t last = 0;
    std::vector<Jump*> jumps;
};

/// Forward jumps to one row form one bundle, and those that close a loop there another. The shortest comes first.
std::vector<Bundle> bundles_of(std::vector<Jump>& jumps) {
    std::map<std::pair<std::size_t, bool>, Bundle> by_target;
    for (Jump& jump : jumps) {
        Bundle& bundle = by_target[{jump.to_row, jump.closes_loop}];
        if (bundle.jumps.empty()) bundle = {jump.to_row, jump.to_row, {}};
        bundle.first = std::min(bundle.first, jump.from_row);
        bundle.last = std::max(bundle.last, jump.from_row);
        bundle.jumps.push_back(&jump);
    }
    std::vector<Bundle> bundles;
    bundles.reserve(by_target.size());
    for (auto& [target, bundle] : by_target) bundles.push_back(std::move(bundle));
    std::ranges::stable_sort(bundles, {}, [](const Bundle& bundle) { return bundle.last - bundle.first; });
    return bundles;
}

/// Puts short jumps innermost, so that lines nest and seldom cross. Returns the number of lanes.
int assign_lanes(std::vector<Jump>& jumps) {
    std::vector<std::map<std::size_t, std::size_t>> taken;  // for each lane: last row -> first row
    for (const Bundle& bundle : bundles_of(jumps)) {
        auto lane = std::ranges::find_if(taken, [&bundle](const auto& spans) {
            const auto next = spans.lower_bound(bundle.first);
            return next == spans.end() || next->second > bundle.last;
        });
        if (lane == taken.end()) {
            if (taken.size() < Outline::max_lanes) taken.emplace_back();
            lane = taken.end() - 1;
        }
        lane->emplace(bundle.last, bundle.first);
        for (Jump* jump : bundle.jumps) jump->lane = static_cast<int>(lane - taken.begin());
    }
    return static_cast<int>(taken.size());
}

}  // namespace

Outline::Outline(std::vector<std::size_t> rows, Labels named, std::span<const FlowStep> steps)
    : instruction_rows(std::move(rows)), labels(std::move(named)), flow(steps) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (const auto target : steps[i].targets) {
            const Loop* loop = loop_headed_by(target);
            const bool closes_loop = loop != nullptr && std::ranges::binary_search(loop->blocks, flow.block_of(i));
            jumps.push_back(
                {.from_row = instruction_rows[i], .to_row = instruction_rows[target], .closes_loop = closes_loop});
        }
    }
    lanes = assign_lanes(jumps);
}

std::optional<std::size_t> Outline::instruction_from(std::size_t row) const {
    const auto found = std::ranges::lower_bound(instruction_rows, row);
    if (found == instruction_rows.end()) return std::nullopt;
    return static_cast<std::size_t>(found - instruction_rows.begin());
}

std::optional<std::size_t> Outline::instruction_on(std::size_t row) const {
    const auto next = instruction_from(row);
    return next && instruction_rows[*next] == row ? next : std::nullopt;
}

const Loop* Outline::loop_headed_by(std::size_t instruction) const {
    const std::size_t block = flow.block_of(instruction);
    const BasicBlock& found = flow.blocks()[block];
    if (found.begin != instruction || !found.loop) return nullptr;
    const Loop& loop = flow.loops()[*found.loop];
    return loop.header == block ? &loop : nullptr;
}

}  // namespace warpbench
