#include "stats/axis.hpp"
#include "stats/difference.hpp"
#include "stats/summary.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace warpbench {
namespace {

TEST(Summary, InterpolatesBetweenRanks) {
    const Summary s = summarize(std::vector{40.0, 10.0, 1000.0, 20.0});
    EXPECT_EQ(std::tie(s.min, s.q1, s.median, s.q3, s.max), std::tuple(10, 17.5, 30, 280, 1000));
    EXPECT_EQ(summarize(std::vector{7.0}).q3, 7);
}

TEST(Axes, HaveRoundEndsAndTicks) {
    const Axis axis = round_axis(1.0672, 1.0743, 4);
    EXPECT_DOUBLE_EQ(axis.low, 1.066);
    EXPECT_DOUBLE_EQ(axis.high, 1.076);
    EXPECT_DOUBLE_EQ(axis.step, 0.002);
    EXPECT_EQ(axis.decimals, 3);
    EXPECT_EQ(round_axis(0, 326, 10).high, 350);
    EXPECT_LT(round_axis(5, 5, 4).low, 5);
}

TEST(Differences, NansAndInfinitiesAreCountedInEveryPiece) {
    for (const ScalarType type : {ScalarType::f16, ScalarType::bf16, ScalarType::f32, ScalarType::f64}) {
        std::string piece;
        for (const double value : {0.0, -65504.0, HUGE_VAL, -HUGE_VAL, std::nan(""), -std::nan(""), 1.5})
            piece += bytes_of(type, value);
        EXPECT_EQ(count_non_finite(type, piece), 4);
        BufferDifference whole;
        for (const std::uint64_t first : {0U, 7U}) add_piece(whole, compare_elements(type, piece, piece, {}), first);
        EXPECT_EQ(whole.shared_non_finite, 8);
    }
    EXPECT_EQ(count_non_finite(ScalarType::u32, bytes_of(ScalarType::f32, HUGE_VAL)), 0);
}

}  // namespace
}  // namespace warpbench
