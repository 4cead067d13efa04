#include "harness/sandbox.hpp"
#include "stats/difference.hpp"
#include "stats/speed_ratio.hpp"

#include <cmath>
#include <random>

namespace warpbench::test {
namespace {

template <class T>
std::string bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

TEST(SmallFloats, EveryValueSurvivesTheTripThroughADouble) {
    const auto check = []<class T>(T value) {
        for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
            value.bits = static_cast<std::uint16_t>(bits);
            const auto wide = static_cast<double>(value);
            ASSERT_TRUE(std::isnan(wide) || T(wide).bits == bits) << bits;
        }
    };
    check(Half{});
    check(BFloat16{});
    EXPECT_EQ(Half(2049.0).bits, Half(2048.0).bits) << "a tie goes to the even one";
    EXPECT_EQ(Half(2051.0).bits, Half(2052.0).bits);
    EXPECT_EQ(Half(65519.0).bits, 0x7BFF);
    EXPECT_EQ(Half(65520.0).bits, 0x7C00);
    EXPECT_EQ(Half(0x1p-24).bits, 1);
}

TEST(Differences, GiveTheWorstErrorsAndTheFirstBadIndex) {
    const auto wanted = bytes<float>({1, 0, 100, 2, NAN});
    const auto got = bytes<float>({std::nextafter(1.0F, 2.0F), -0.0F, 101, 3, NAN});
    const BufferDifference found = compare_elements(ScalarType::f32, got, wanted, Tolerance{.ulps = 1});
    EXPECT_EQ(std::tuple(found.bad, found.first_bad->index, found.shared_non_finite), std::tuple(2, 2, 1));
    EXPECT_EQ(std::tuple(found.worst_absolute, found.worst_relative, found.worst_ulps),
              std::tuple(1.0, 0.5, 1U << 22U));
    EXPECT_EQ(compare_elements(ScalarType::f32, got, wanted, Tolerance{.relative = 0.02}).bad, 1);
    EXPECT_EQ(compare_elements(ScalarType::f32, got, wanted, Tolerance{.absolute = 1}).bad, 0);
    EXPECT_EQ(compare_elements(ScalarType::f32, bytes<float>({NAN, INFINITY}), bytes<float>({1, -INFINITY}),
                               Tolerance{1e30, 1e30, 1000})
                  .bad,
              2);
}

TEST(Differences, ByDefaultFloatsMayRoundAndIntegersMayNot) {
    EXPECT_EQ(
        compare_elements(ScalarType::f32, bytes<float>({50.001F, 1e-3F, -40}), bytes<float>({50, 0, -40}), {}).bad, 0);
    EXPECT_EQ(compare_elements(ScalarType::f32, bytes<float>({2e-9F, 1e-9F}), bytes<float>({1e-9F, 1e-9F}), {}).bad, 1)
        << "small is not the same as right";
    EXPECT_EQ(compare_elements(ScalarType::i64, bytes<std::int64_t>({(1LL << 60) + 1}),
                               bytes<std::int64_t>({1LL << 60}), Tolerance{1, 1})
                  .bad,
              1);
}

SpeedRatio ratio_of(double factor, std::size_t blocks, double resolution = 0) {
    return speed_ratio(std::vector(2 * blocks, 100.0), std::vector(2 * blocks, 100 * factor), resolution);
}

TEST(SpeedRatios, AreJudgedAgainstTheMarginAndOnlyAtFixedCounts) {
    EXPECT_EQ(ratio_of(0.98, 12).verdict, SpeedVerdict::faster);
    EXPECT_EQ(ratio_of(1.02, 12).verdict, SpeedVerdict::slower);
    EXPECT_EQ(ratio_of(1.009, 12).verdict, SpeedVerdict::equivalent);
    EXPECT_EQ(ratio_of(1.02, 12, 2.5).verdict, SpeedVerdict::equivalent) << "the timer cannot tell less than 2.5%";
    EXPECT_EQ(ratio_of(2, 11).verdict, SpeedVerdict::inconclusive);
    EXPECT_EQ(ratio_of(2, 49).blocks, 25);
    // From tables of the sign test: at 99%, 25 values lose 5 at each end and 100 lose 36.
    EXPECT_EQ(median_interval_trim(25, 0.01), 5);
    EXPECT_EQ(median_interval_trim(100, 0.01), 36);
    EXPECT_EQ(median_interval_trim(7, 0.01), std::nullopt);
}

TEST(SpeedRatios, TheIntervalsOfAllCountsHoldTogetherUnderWildNoise) {
    std::mt19937 random(1);
    std::cauchy_distribution<double> noise(0, 0.05);
    int misses = 0;
    for (int run = 0; run < 2000; ++run) {
        std::array<std::vector<double>, 2> sides;
        for (auto& side : sides)
            std::generate_n(std::back_inserter(side), 2 * block_counts.back(),
                            [&] { return 100 * (1 + std::abs(noise(random))); });
        misses += std::ranges::any_of(block_counts,
                                      [&](std::size_t blocks) {
                                          const Interval interval =
                                              *speed_ratio(std::span(sides[0]).first(2 * blocks), sides[1], 0).interval;
                                          return interval.low > 1 || interval.high < 1;
                                      })
                      ? 1
                      : 0;
    }
    EXPECT_LE(misses, 20);
    EXPECT_GT(misses, 0) << "an interval that never misses is wider than it need be";
}

TEST(SpeedRatios, ADriftIsNoticedAndNoiseIsNot) {
    std::vector<double> steady;
    std::vector<double> slowing;
    for (int i = 0; i < 60; ++i) {
        steady.push_back(100 + (i % 4 * 10));
        slowing.push_back(i < 30 ? 100 : 110);
    }
    EXPECT_EQ(drift_of(steady), std::nullopt);
    EXPECT_NEAR(drift_of(slowing).value_or(0), 0.1, 1e-9);
}

}  // namespace
}  // namespace warpbench::test
