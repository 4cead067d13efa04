#include "stats/speed_ratio.hpp"

#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace warpbench {
namespace {

constexpr double overall_risk = 0.01;
constexpr double least_margin = 0.01;

SpeedVerdict verdict_for(Interval ratio, double margin) {
    if (ratio.high < 1 - margin) return SpeedVerdict::faster;
    if (ratio.low > 1 + margin) return SpeedVerdict::slower;
    if (ratio.low >= 1 - margin && ratio.high <= 1 + margin) return SpeedVerdict::equivalent;
    return SpeedVerdict::inconclusive;
}

}  // namespace

std::string_view to_string(SpeedVerdict verdict) {
    constexpr std::array<std::string_view, 4> names{"faster", "slower", "equivalent", "inconclusive"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::optional<std::size_t> median_interval_trim(std::size_t count, double risk) {
    // The number of values below the median is binomial.
    std::optional<std::size_t> trim;
    double term = std::pow(0.5, count);
    double tail = term;
    for (std::size_t k = 0; 2 * tail <= risk; ++k) {
        trim = k;
        term *= static_cast<double>(count - k) / static_cast<double>(k + 1);
        tail += term;
    }
    return trim;
}

SpeedRatio speed_ratio(std::span<const double> a_us, std::span<const double> b_us, double resolution_us) {
    SpeedRatio ratio{.margin = least_margin, .blocks = std::min(a_us.size(), b_us.size()) / 2};
    if (ratio.blocks == 0) return ratio;
    const auto* beyond = std::ranges::upper_bound(block_counts, ratio.blocks);
    const bool has_enough_blocks = beyond != block_counts.begin();
    if (has_enough_blocks) ratio.blocks = *std::prev(beyond);

    // A time of 0 only means that the timer could not resolve it. It has no logarithm, so 1 ns is used in its place.
    const auto log_of = [](double time) { return std::log(std::max(time, 1e-3)); };
    std::vector<double> logs;
    for (std::size_t i = 0; i < 2 * ratio.blocks; i += 2)
        logs.push_back((log_of(b_us[i]) + log_of(b_us[i + 1]) - log_of(a_us[i]) - log_of(a_us[i + 1])) / 2);
    std::ranges::sort(logs);
    ratio.median = std::exp(summarize(logs).median);
    ratio.margin = std::max(least_margin, resolution_us / std::max(summarize(a_us).median, 1e-3));
    if (!has_enough_blocks) return ratio;

    const std::size_t trim = median_interval_trim(logs.size(), overall_risk / block_counts.size()).value();
    ratio.interval = {std::exp(logs[trim]), std::exp(logs[logs.size() - 1 - trim])};
    ratio.verdict = verdict_for(*ratio.interval, ratio.margin);
    return ratio;
}

std::optional<double> drift_of(std::span<const double> samples) {
    const std::size_t third = samples.size() / 3;
    if (third < 5) return std::nullopt;
    const Summary first = summarize(samples.first(third));
    const Summary last = summarize(samples.last(third));
    const double change = first.median > 0 ? (last.median / first.median) - 1 : 0;
    const bool apart = first.q3 < last.q1 || last.q3 < first.q1;
    if (apart && std::abs(change) > 0.03) return change;
    return std::nullopt;
}

}  // namespace warpbench
