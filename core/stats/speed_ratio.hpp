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

/// The only numbers of blocks at which a verdict is drawn. Looking after every block would find one by chance.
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
/// out. The intervals of all those counts hold together with 99%, so it is sound to stop at the first verdict.
SpeedRatio speed_ratio(std::span<const double> a_us, std::span<const double> b_us, double resolution_us);

/// How many values to drop from each end of `count` sorted ones, so that the rest miss their population's median with
/// a chance of at most `risk`, whatever the distribution. Unset if even the whole range will not do.
std::optional<std::size_t> median_interval_trim(std::size_t count, double risk);

/// The change from the first third of the samples to the last, if it is above 3% and their quartiles do not overlap.
std::optional<double> drift_of(std::span<const double> samples);

}  // namespace warpbench
