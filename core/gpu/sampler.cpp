#include "gpu/sampler.hpp"

#include "stats/speed_ratio.hpp"

#include <algorithm>
#include <random>

namespace warpbench {
namespace {

/// The warm-up is long enough for an idle GPU to raise its clocks.
constexpr std::chrono::milliseconds warm_up_time{50};
constexpr std::chrono::milliseconds glance_time{5};
constexpr std::size_t glance_samples = 15;
constexpr std::chrono::milliseconds sampling_time{250};
constexpr std::size_t min_samples = 10;
constexpr std::size_t max_samples = 1000;
/// A comparison goes on for this long even if it has a verdict, because more blocks show the distributions better.
constexpr std::chrono::milliseconds least_comparing_time{50};
constexpr std::chrono::seconds most_comparing_time{4};
constexpr std::chrono::milliseconds clock_reading_period{50};

}  // namespace

Result<> Sampler::take(std::size_t side, Series& series) {
    WB_TRY(microseconds, launcher_.sample(side, series.cache));
    series.samples_us.resize(launcher_.side_count());
    series.samples_us[side].push_back(microseconds);
    return {};
}

Result<Series> Sampler::glance(CacheState cache) {
    Series series{cache};
    const auto end = Clock::now() + glance_time;
    do {
        WB_CHECK(take(0, series));
    } while (series.samples_us[0].size() < glance_samples && Clock::now() < end);
    return series;
}

Result<> Sampler::warm_up(CacheState cache) {
    // A kernel this long has raised the clocks with its first launch.
    if (launcher_.launch_time() > 10 * warm_up_time) return {};
    for (const auto end = Clock::now() + warm_up_time; Clock::now() < end;) {
        for (std::size_t side = 0; side < launcher_.side_count(); ++side) WB_CHECK(launcher_.sample(side, cache));
    }
    return {};
}

bool Sampler::wants_another_sample(std::size_t taken, Seconds spent) const {
    if (request_.samples > 0) return std::cmp_less(taken, request_.samples);
    // A slow kernel gets fewer samples rather than a timeout.
    if ((spent + spent / static_cast<double>(taken)).count() > request_.timeout_s / 2) return false;
    return taken < min_samples || (taken < max_samples && spent < sampling_time);
}

bool Sampler::wants_another_block(const Series& series, Seconds spent) const {
    if (request_.samples > 0) return std::cmp_less(series.samples_us[0].size(), request_.samples);
    const std::size_t blocks = series.samples_us[0].size() / 2;
    if ((spent + spent / static_cast<double>(blocks)).count() > request_.timeout_s / 2) return false;
    if (std::ranges::count(block_counts, blocks) == 0) return true;
    // The next count of blocks is twice this one, and so would take twice the time.
    if (blocks == block_counts.back() || 2 * spent > most_comparing_time) return false;
    return spent < least_comparing_time ||
           speed_ratio(series.samples_us[0], series.samples_us[1], resolution_us_).verdict ==
               SpeedVerdict::inconclusive;
}

Result<Series> Sampler::measure(CacheState cache) {
    WB_CHECK(warm_up(cache));
    Series series{cache};
    std::mt19937 coin(std::random_device{}());
    const auto start = Clock::now();
    for (bool more = true; more;) {
        if (launcher_.side_count() == 1) {
            WB_CHECK(take(0, series));
            more = wants_another_sample(series.samples_us[0].size(), Clock::now() - start);
        } else {
            // A block is ABBA or BAAB, chosen at random. In either order, a steady drift affects both sides equally.
            const std::size_t outer = coin() % 2;
            for (const std::size_t side : {outer, 1 - outer, 1 - outer, outer}) WB_CHECK(take(side, series));
            more = wants_another_block(series, Clock::now() - start);
        }
        if (more && Clock::now() < next_clock_reading_) continue;
        clocks_.note(series.clocks);
        next_clock_reading_ = Clock::now() + clock_reading_period;
    }
    return series;
}

}  // namespace warpbench
