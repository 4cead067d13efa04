#include "compare/leading_change.hpp"

#include "compare/measured_changes.hpp"

#include <algorithm>

namespace warpbench {
namespace {

std::int64_t spilled_bytes(const ComparedKernel& side) {
    return side.with_callees(&Resources::spill_store_bytes) + side.with_callees(&Resources::spill_load_bytes);
}

std::optional<Side> side_with_fewer_warps(const KernelPair& pair) {
    const std::optional<Occupancy>& a = pair.a->occupancy;
    const std::optional<Occupancy>& b = pair.b->occupancy;
    if (!a || !b || a->warps == b->warps) return std::nullopt;
    return a->warps < b->warps ? Side::a : Side::b;
}

bool could_slow_down(const Change& change, Side side, const KernelPair& pair) {
    if (change.is_hazard()) return false;
    // A finding is ruled out if the profiles show that its instructions take next to no time.
    if (change.one_sided && change.sample_share && *change.sample_share < notable_share) return false;
    const std::optional<Side> slowed = side_slowed_by(change, pair);
    return !slowed || *slowed == side;
}

}  // namespace

bool is_detail(const Change& change, const KernelPair& pair) {
    // Notes about divergence or the width of accesses often come with a better kernel, and explain nothing.
    const bool is_slight = change.one_sided && change.one_sided->severity == Severity::note &&
                           (change.id == FindingId::divergence || change.id == FindingId::access_width);
    return change.id >= FindingId::registers || is_slight || (change.is_traced && twin_of(change, pair) != nullptr);
}

std::optional<Side> side_slowed_by(const Change& change, const KernelPair& pair) {
    const Side has_it = change.trend == Trend::vanished ? Side::a : Side::b;
    if (change.one_sided) return has_it;
    if (change.id == FindingId::spills) return spilled_bytes(*pair.b) > spilled_bytes(*pair.a) ? Side::b : Side::a;
    if (change.id == FindingId::occupancy) return side_with_fewer_warps(pair);
    if (change.id == FindingId::traffic) return change.severity == Severity::warning ? Side::b : Side::a;
    if (change.trend == Trend::changed || change.id == FindingId::kernel_name) return std::nullopt;
    // These two are gains for the side that has them, and all else that appears or vanishes is a loss.
    const bool is_gain = change.id == FindingId::unrolling || change.id == FindingId::approximate_math;
    return is_gain ? other_than(has_it) : has_it;
}

bool is_only_a_suspect(const Change& change) {
    using enum FindingId;
    constexpr std::array ids{unrolling, occupancy, register_cap, read_only_loads, operations};
    return std::ranges::count(ids, change.id) > 0;
}

const ComparedTraffic* traffic_raised_by(const Change& change) {
    const auto kind_with = [](FindingId id) {
        return std::ranges::find(compared_traffic, id, &ComparedTraffic::finding);
    };
    switch (change.id) {
        case FindingId::access_width:
        case FindingId::aliasing:
        case FindingId::volatile_access:
            return kind_with(FindingId::uncoalesced_access);
        case FindingId::operations:
            return contains(change.message, " memory") ? kind_with(FindingId::uncoalesced_access) : nullptr;
        case FindingId::spills:
        case FindingId::local_array:
        case FindingId::local_memory:
            return kind_with(FindingId::local_traffic);
        default:
            return traffic_kind_of(change);
    }
}

const Change* leading_change(const KernelPair& pair, std::optional<Side> slower) {
    std::vector<const Change*> candidates;
    for (const Change& change : pair.changes) {
        if (!is_detail(change, pair) && (!slower || could_slow_down(change, *slower, pair)))
            candidates.push_back(&change);
    }
    if (candidates.empty()) return nullptr;
    const Change* first = candidates.front();
    const auto traffic = std::ranges::find(candidates, FindingId::traffic, &Change::id);
    if (traffic == candidates.end() || (first != *traffic && !is_only_a_suspect(*first))) return first;

    // A change of traffic says more than a mere suspect. The change that raised the traffic says more still, so it
    // leads if there is one.
    const auto source = std::ranges::find_if(candidates, [&](const Change* change) {
        return change->id != FindingId::traffic && traffic_raised_by(*change) == traffic_kind_of(**traffic) &&
               side_slowed_by(*change, pair) == side_slowed_by(**traffic, pair);
    });
    return source != candidates.end() ? *source : *traffic;
}

}  // namespace warpbench
