#include "model/units.hpp"

#include <gtest/gtest.h>

namespace warpbench {
namespace {

TEST(Units, FiguresAreNeverRoundedAndUnknownIsNotZero) {
    EXPECT_EQ(format_figure(49152, Unit::bytes), "48 KiB");
    EXPECT_EQ(format_figure(1040, Unit::bytes), "1040 B");
    EXPECT_EQ(format_figure(std::nullopt, Unit::bytes), "-");
    EXPECT_EQ(format_change(-16, Unit::bytes), "-16 B");
    EXPECT_EQ(format_time(1069.4), "1.069 ms");
    EXPECT_EQ(format_time(17.424), "17.42 \u00B5s");
}

}  // namespace
}  // namespace warpbench
