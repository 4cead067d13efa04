#pragma once

#include "model/trace.hpp"

#include <bit>

namespace warpbench::tracing {

using Word = std::uint32_t;
using Wide = std::uint64_t;
constexpr std::size_t lane_count = warp_size;
using Lanes = std::array<Word, lane_count>;
using LaneAddresses = std::array<Wide, lane_count>;
constexpr LaneMask all_lanes = ~LaneMask{0};

/// No target has more shared memory. An address beyond it is out of bounds, or in another block of the cluster.
constexpr Word largest_shared_bytes = 256 * 1024;

/// The mask of each lane. A loop that reads this table is vectorised for any processor, unlike one that shifts by the
/// lane's number.
inline constexpr Lanes lane_bits = [] {
    Lanes bits{};
    for (std::size_t lane = 0; lane < lane_count; ++lane) bits[lane] = Word{1} << lane;
    return bits;
}();

constexpr bool has_lane(LaneMask lanes, std::size_t lane) {
    return (lanes & lane_bits[lane]) != 0;
}

constexpr std::size_t first_lane(LaneMask lanes) {
    return static_cast<std::size_t>(std::countr_zero(lanes));
}

constexpr Word count_lanes(LaneMask lanes) {
    return static_cast<Word>(std::popcount(lanes));
}

template <class Visit>
constexpr void for_each_lane(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

constexpr Wide join_words(Word low, Word high) {
    return Wide{high} << 32U | low;
}

constexpr Word low_word(Wide value) {
    return static_cast<Word>(value);
}

constexpr Word high_word(Wide value) {
    return static_cast<Word>(value >> 32U);
}

/// An unknown value is held as a fingerprint of how it was computed, so that two lanes which loaded one address and did
/// the same to it are still seen to agree. `no_fingerprint` stands for a value that cannot be compared with any other.
constexpr Word no_fingerprint = 0;

constexpr Word scramble(Word value) {
    value = (value ^ (value >> 16U)) * 0x45D9F3B5U + 0x632BE5ABU;
    value = (value ^ (value >> 15U)) * 0x2C9277B5U;
    return value ^ (value >> 16U);
}

constexpr Word fingerprint_of(Word value) {
    const Word scrambled = scramble(value);
    return scrambled == no_fingerprint ? 1 : scrambled;
}

/// What one register holds in each lane of a warp. A predicate is 0 or 1.
struct WarpValue {
    alignas(16) Lanes lanes{};
    LaneMask known = 0;      ///< The other lanes hold fingerprints.
    bool is_uniform = true;  ///< If set, all lanes are the same. If not, they may still be.

    static WarpValue of(Word value) {
        WarpValue made{.known = all_lanes};
        made.lanes.fill(value);
        return made;
    }

    bool knows(LaneMask wanted) const { return (wanted & ~known) == 0; }

    /// Returns the lanes that hold something other than 0.
    LaneMask set_lanes() const {
        if (is_uniform) return lanes[0] != 0 ? all_lanes : 0;
        LaneMask set = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane) set |= lanes[lane] != 0 ? lane_bits[lane] : 0;
        return set;
    }

    /// Whether these lanes are sure to hold the same, known or not.
    bool agrees_in(LaneMask wanted) const {
        const std::size_t first = first_lane(wanted);
        if (!knows(wanted) && ((known & wanted) != 0 || lanes[first] == no_fingerprint)) return false;
        if (is_uniform) return true;
        bool agrees = true;
        for_each_lane(wanted, [&](std::size_t lane) { agrees = agrees && lanes[lane] == lanes[first]; });
        return agrees;
    }

    /// Copies the lanes `taken` from another value.
    void take(const WarpValue& other, LaneMask taken) {
        if (taken == all_lanes) {
            *this = other;
        } else if (taken != 0) {
            for (std::size_t lane = 0; lane < lane_count; ++lane)
                lanes[lane] = has_lane(taken, lane) ? other.lanes[lane] : lanes[lane];
            known = (known & ~taken) | (other.known & taken);
            is_uniform = false;
        }
    }

    void set_lane(std::size_t lane, Word value, bool is_known) {
        lanes[lane] = value;
        known = is_known ? known | lane_bits[lane] : known & ~lane_bits[lane];
        is_uniform = false;
    }
};

}  // namespace warpbench::tracing
