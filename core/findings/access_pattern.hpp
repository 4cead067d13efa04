#pragma once

#include "model/trace.hpp"

#include <span>

/// What the addresses of one warp's access show, in words and in numbers.
namespace warpbench {

/// The distance in bytes between neighbouring lanes, if at least half of them agree on it.
std::optional<std::int64_t> lane_stride(const AccessSample& sample);

/// Whether the lanes would use neighbouring elements if all were active, but idle lanes leave gaps between them.
bool skips_idle_lanes(const AccessSample& sample);

/// Describes an access and its cost, as in "neighbouring threads read A at addresses 8,192 bytes apart: 32 sectors
/// where 4 would do". If `array` is empty, it uses the sample's own array, or else names the memory space.
std::string pattern_text(const AccessSample& sample, std::string_view array = {});

/// Puts a name in quotes if it would read as part of the sentence, as `in` would.
std::string set_apart(std::string_view name);

struct Padding {
    std::int64_t row_bytes = 0;
    std::int64_t added_bytes = 0;
};

/// Finds the least padding of a shared array's rows with which the access would take no more passes than it must.
std::optional<Padding> padding_that_cures(const AccessSample& sample);

/// Whether `sample` loads one field of a small record in each lane, and the loads of `others` together read at least
/// 3/4 of that record. The cache then serves all but the first of them. `others` includes `sample`.
bool is_one_of_neighbours(const AccessSample& sample, std::span<const AccessSample* const> others);

/// "thread 5", or in a block of more dimensions "thread (5, 2)".
std::string position_text(std::string_view noun, const Dimensions& position, const Dimensions& size);
/// "256", "32x8".
std::string sides_text(const Dimensions& size);

}  // namespace warpbench
