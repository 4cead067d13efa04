#include "trace/access_cost.hpp"

#include <algorithm>

namespace warpbench::tracing {
namespace {

constexpr Word pass_bytes = bank_count * bank_bytes;

/// Counts different values. It has room for only one value from each lane.
class DistinctValues {
public:
    /// Returns whether the value is new.
    bool add(Wide value) {
        // Neighbouring lanes are the likeliest to agree, so the search goes backwards.
        for (std::size_t i = count_; i-- > 0;) {
            if (values_[i] == value) return false;
        }
        values_[count_++] = value;
        return true;
    }
    Word count() const { return count_; }

private:
    LaneAddresses values_{};
    Word count_ = 0;
};

/// Returns how many sectors or passes of `unit` bytes the access would take if its lanes lay side by side. Lanes that
/// share an address can take fewer than that, so the result is at most `used`.
Word ideal_count(Word used, const WarpAccess& access, Word unit) {
    return std::min(used, (count_lanes(access.lanes) * access.bytes + unit - 1) / unit);
}

Word lanes_in_group(const WarpAccess& access) {
    return pass_bytes / std::max(access.bytes, bank_bytes);
}

LaneMask run_of_lanes(Word first, Word count) {
    return static_cast<LaneMask>(((Wide{1} << count) - 1) << first);
}

/// A group of lanes takes as many passes as its busiest bank has words to serve. A wide access is aligned, so the bank
/// of its first word decides for all its words.
Word passes_of_group(const WarpAccess& access, LaneMask group, BankRule rule) {
    const bool shares = rule == BankRule::shares_words || rule == BankRule::shares_and_pairs;
    std::array<Word, bank_count> depths{};
    DistinctValues words;
    Word deepest = 0;
    for_each_lane(access.lanes & group, [&](std::size_t lane) {
        const Wide word = access.addresses[lane] / bank_bytes;
        if (!shares || words.add(word)) deepest = std::max(deepest, ++depths[word % bank_count]);
    });
    return deepest;
}

/// Whether each lane of the group uses the same address as the lane `lane ^ distance`, where both are active.
bool agrees_with_partner(const WarpAccess& access, LaneMask group, std::size_t distance) {
    bool agrees = true;
    for_each_lane(access.lanes & group, [&](std::size_t lane) {
        const std::size_t partner = lane ^ distance;
        if (has_lane(access.lanes, partner) && access.addresses[lane] != access.addresses[partner]) agrees = false;
    });
    return agrees;
}

Word partly_active_quads(LaneMask lanes) {
    Word quads = 0;
    for (; lanes != 0; lanes >>= 4U) {
        if ((lanes & 0xFU) != 0 && (lanes & 0xFU) != 0xFU) ++quads;
    }
    return quads;
}

AccessCost paired_load_cost(const WarpAccess& access, AccessCost unpaired) {
    // No rule was found for 16-byte loads whose active lanes are scattered.
    if (access.bytes == 16 && partly_active_quads(access.lanes) > 1) {
        unpaired.is_exact = false;
        return unpaired;
    }
    const Word half = unpaired.group_lanes;
    AccessCost cost{.group_lanes = 2 * half};
    for (Word first = 0; first < lane_count; first += 2 * half) {
        const LaneMask both = run_of_lanes(first, 2 * half);
        const bool is_paired = agrees_with_partner(access, both, 1) || agrees_with_partner(access, both, 2);
        if (is_paired && passes_of_group(access, both, BankRule::shares_words) <= 1) {
            if ((access.lanes & both) != 0) ++cost.used;
            continue;
        }
        cost.used += passes_of_group(access, run_of_lanes(first, half), BankRule::shares_words);
        cost.used += passes_of_group(access, run_of_lanes(first + half, half), BankRule::shares_words);
        cost.group_lanes = half;
    }
    return cost;
}

}  // namespace

AccessCost sector_cost(const WarpAccess& access) {
    DistinctValues sectors;
    for_each_lane(access.lanes, [&](std::size_t lane) { sectors.add(access.addresses[lane] / sector_bytes); });
    return {sectors.count(), ideal_count(sectors.count(), access, sector_bytes)};
}

AccessCost pass_cost(const WarpAccess& access, BankRule rule) {
    AccessCost cost{.group_lanes = lanes_in_group(access)};
    for (Word first = 0; first < lane_count; first += cost.group_lanes)
        cost.used += passes_of_group(access, run_of_lanes(first, cost.group_lanes), rule);
    if (rule == BankRule::shares_and_pairs && access.bytes > bank_bytes) cost = paired_load_cost(access, cost);
    cost.ideal = ideal_count(cost.used, access, pass_bytes);
    if (rule == BankRule::serial_twice) {
        cost.used *= 2;
        cost.ideal *= 2;
    }
    return cost;
}

Word local_sectors(const WarpAccess& access) {
    // Local memory is interleaved by words, so that one word of eight neighbouring lanes fills a sector.
    constexpr Word lanes_in_sector = sector_bytes / sizeof(Word);
    DistinctValues sectors;
    for_each_lane(access.lanes, [&](std::size_t lane) {
        sectors.add(access.addresses[lane] / sizeof(Word) * lane_count + lane / lanes_in_sector);
    });
    return sectors.count() * std::max<Word>(1, access.bytes / sizeof(Word));
}

AccessCost cached_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination) {
    AccessCost cost{.group_lanes = lanes_in_group(destination)};
    for (Word first = 0; first < lane_count; first += cost.group_lanes) {
        const LaneMask group = run_of_lanes(first, cost.group_lanes);
        cost.used += std::max(passes_of_group(source, group, BankRule::serial),
                              passes_of_group(destination, group, BankRule::serial));
    }
    cost.ideal = ideal_count(cost.used, destination, pass_bytes);
    return cost;
}

AccessCost bypassing_copy_pass_cost(const WarpAccess& source, const WarpAccess& destination, bool can_fill) {
    AccessCost cost = pass_cost(destination, BankRule::shares_words);
    cost.is_exact = cost.used == cost.ideal;
    if (can_fill) return cost;
    for_each_lane(source.lanes, [&](std::size_t lane) {
        const auto first = static_cast<Word>(lane - lane % cost.group_lanes);
        const std::size_t leader = first_lane(source.lanes & run_of_lanes(first, cost.group_lanes));
        const Wide moved = source.addresses[lane] ^ source.addresses[leader];
        if (moved >= pass_bytes || moved != (destination.addresses[lane] ^ destination.addresses[leader]))
            cost.is_exact = false;
    });
    return cost;
}

AccessCost bypassing_copy_sector_cost(const WarpAccess& source, const WarpAccess& destination) {
    Word sectors = count_lanes(source.lanes);
    for_each_lane(source.lanes, [&](std::size_t lane) {
        const std::size_t next = lane + 1;
        if (lane % 2 != 0 || !has_lane(source.lanes, next)) return;
        const auto share_a_sector = [&](const WarpAccess& side) {
            return (side.addresses[lane] ^ side.addresses[next]) == side.bytes;
        };
        if (share_a_sector(source) && share_a_sector(destination)) --sectors;
    });
    return {sectors, ideal_count(sectors, source, sector_bytes)};
}

}  // namespace warpbench::tracing
