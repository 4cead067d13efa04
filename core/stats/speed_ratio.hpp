#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warpbench {

/// How B's speed compares with A's.
enum class SpeedVerdict : std::uint8_t { faster, slower, equivalent, inconclusive };
std::string_view to_string(SpeedVerdict verdict);

/// A verdict is drawn only at these numbers of blocks of samples. Testing after every block would sooner or later find
/// a difference by chance.
inline constexpr std::array<std::size_t, 6> block_counts{12, 25, 50, 100, 200, 400};

struct Interval {
    double low = 0;
    double high = 0;
};

/// B's time over A's.
struct SpeedRatio {
    double median = 1;
    std::optional<Interval> interval{};  ///< 99%; unset with too few blocks for one
    double margin = 0;                   ///< a difference within this share does not count
    std::size_t blocks = 0;
    SpeedVerdict verdict = SpeedVerdict::inconclusive;
};

/// Block i is samples 2i and 2i + 1 of each side. Blocks beyond the last of `block_counts` that was reached are left
/// out. The confidence of 99% covers the intervals at all those counts at once, so it is sound to stop at the first
/// verdict.
SpeedRatio speed_ratio(std::span<const double> a_us, std::span<const double> b_us, double resolution_us);

/// Returns how many of `count` sorted values to drop from each end, so that the range of the rest is a confidence
/// interval for the median. Whatever the distribution, it misses the true median with a chance of at most `risk`. The
/// result is unset if even the range of all the values is not that certain.
std::optional<std::size_t> median_interval_trim(std::size_t count, double risk);

/// The change from the first third of the samples to the last, if it is above 3% and their quartiles do not overlap.
std::optional<double> drift_of(std::span<const double> samples);

}  // namespace warpbench
