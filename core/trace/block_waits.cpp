// How the lanes and the warps of a `BlockRunner` wait for each other.

#include "trace/block_run.hpp"

#include <algorithm>

namespace warpbench::tracing {

void BlockRunner::leave_barrier(Warp& warp, Slot barrier, LaneMask lanes) {
    WarpValue expected = warp.values[barrier];
    for_each_lane(expected.known, [&](std::size_t lane) { expected.lanes[lane] &= ~lanes; });
    warp.values.write(barrier, expected, {all_lanes});
}

/// After WARPSYNC.EXCLUSIVE, the lanes of each mask run by themselves.
void BlockRunner::sync_each_mask(Warp& warp, Group& group, const Step& step) {
    const WarpValue masks = warp.values.read(step.sources.front());
    if (masks.agrees_in(group.lanes)) {
        group.wait = Wait::for_warp;
    } else if (masks.knows(group.lanes)) {
        std::map<Word, LaneMask> by_mask;
        for_each_lane(group.lanes, [&](std::size_t lane) { by_mask[masks.lanes[lane]] |= lane_bits[lane]; });
        for (const auto& [mask, lanes] : by_mask)
            warp.groups.push_back({group.at, lanes, group.returns, Wait::for_warp});
        group.lanes = 0;
    } else {
        detour(warp, group, Ways::apart);
    }
}

/// Returns the lanes that a group waits for at BSYNC or WARPSYNC, or nothing if its mask is unknown.
std::optional<LaneMask> BlockRunner::awaited_lanes(const Warp& warp, const Group& group) const {
    const WarpValue masks = warp.values.read(steps_[group.at].sources.front());
    if (!masks.knows(group.lanes)) return std::nullopt;
    LaneMask awaited = group.lanes;
    if (masks.is_uniform) {
        awaited |= masks.lanes[0];
    } else {
        for_each_lane(group.lanes, [&](std::size_t lane) { awaited |= masks.lanes[lane]; });
    }
    return awaited & warp.values.alive;
}

/// Lets one set of waiting lanes go on. Returns false if none can.
bool BlockRunner::release_lanes(Warp& warp) {
    for (const Group& group : warp.groups) {
        if (group.wait == Wait::for_block) continue;
        // An unknown mask usually comes from a vote on data. It is taken to name all the lanes that have not exited.
        const LaneMask awaited = awaited_lanes(warp, group).value_or(warp.values.alive);
        const Slot barrier = steps_[group.at].sources.front().slot;
        LaneMask arrived = 0;
        for (const Group& other : warp.groups) {
            if (other.wait != group.wait) continue;
            const bool is_at_same_barrier =
                steps_[other.at].sources.front().slot.index == barrier.index && other.returns == group.returns;
            if (group.wait == Wait::for_warp || is_at_same_barrier) arrived |= other.lanes;
        }
        if ((awaited & ~arrived) != 0) continue;
        if (group.wait == Wait::for_warp) races_.order_warp(warp.number);
        resume(warp, awaited);
        return true;
    }
    return false;
}

/// Moves the groups of these lanes past the instructions at which they wait, and joins those at one place.
void BlockRunner::resume(Warp& warp, LaneMask lanes) {
    for (auto group = warp.groups.begin(); group != warp.groups.end(); ++group) {
        if ((group->lanes & lanes) == 0) continue;
        for (auto other = group + 1; other != warp.groups.end(); ++other) {
            if ((other->lanes & lanes) != 0 && other->at == group->at && other->returns == group->returns) {
                group->lanes |= other->lanes;
                other->lanes = 0;
            }
        }
        ++group->at;
        group->wait = Wait::none;
    }
    std::erase_if(warp.groups, [](const Group& group) { return group.lanes == 0; });
}

void BlockRunner::arrive_at_barrier(Warp& warp) {
    constexpr Word barrier_count = 16;
    const Index at = warp.groups.front().at;
    const Step& step = steps_[at];
    const std::size_t lane = first_lane(warp.groups.front().lanes);
    const WarpValue& named = warp.values[step.sources[0].slot];
    const WarpValue& threads = warp.values[step.sources[1].slot];
    if (!has_lane(named.known & threads.known, lane)) {
        give_up(TraceGap::Kind::stuck, at);
        return;
    }

    const Word number = named.lanes[lane] % barrier_count;
    BlockBarrier& barrier = barriers_[number];
    barrier.expected_warps = threads.lanes[lane] / lane_count;
    ++barrier.arrivals;
    races_.arrive(warp.number, number);
    if (step.variant != Variant::none) {
        const WarpValue votes = warp.values.read(step.sources[2]);
        barrier.threads += count_lanes(warp.values.alive);
        barrier.votes += count_lanes(warp.values.alive & votes.set_lanes());
        barrier.knows_votes = barrier.knows_votes && votes.knows(warp.values.alive);
    }
    if (step.action == Action::arrive) {
        resume(warp, all_lanes);
    } else {
        barrier.waiting |= lane_bits[warp.number];
        warp.is_at_barrier = true;
    }
    if (barrier.arrivals == barrier.expected_warps) release_barrier(number);
}

LaneMask BlockRunner::running_warps() const {
    LaneMask running = 0;
    for (const Warp& warp : warps_) {
        if (!warp.groups.empty()) running |= lane_bits[warp.number];
    }
    return running;
}

void BlockRunner::release_barrier(Word number) {
    const BlockBarrier barrier = barriers_.extract(number).mapped();
    if (barrier.waiting == running_warps() && barriers_.empty()) {
        races_.end_interval();
    } else {
        races_.release(number, barrier.waiting);
    }
    for_each_lane(barrier.waiting, [&](std::size_t waiting) {
        Warp& warp = warps_[waiting];
        const Step& step = steps_[warp.groups.front().at];
        if (step.variant != Variant::none) {
            Word result = barrier.votes;
            if (step.variant == Variant::any) result = barrier.votes > 0 ? 1 : 0;
            if (step.variant == Variant::all) result = barrier.votes == barrier.threads ? 1 : 0;
            const bool is_known = barrier.knows_votes && !races_.has_given_up();
            WarpValue value = WarpValue::of(is_known ? result : fingerprint_of(step.salt));
            if (!is_known) value.known = 0;
            warp.values.write(step.results.front(), value, {all_lanes});
        }
        warp.is_at_barrier = false;
        resume(warp, all_lanes);
    });
}

/// Returns whether any warp can go on.
bool BlockRunner::release_warps() {
    const auto is_ready = [](const Warp& warp) {
        return std::ranges::count(warp.groups, Wait::none, &Group::wait) > 0;
    };
    if (std::ranges::any_of(warps_, is_ready)) return true;
    const auto complete = std::ranges::find_if(barriers_, [this](const auto& entry) {
        const BlockBarrier& barrier = entry.second;
        // Once a warp's detour has skipped a barrier, the other warps would wait there for ever, so they are let go.
        return barrier.waiting != 0 && (races_.has_given_up() || barrier.waiting == running_warps());
    });
    if (complete == barriers_.end()) return false;
    release_barrier(complete->first);
    return true;
}

}  // namespace warpbench::tracing
