#include "findings/subject.hpp"

#include <gmock/gmock.h>

namespace warpbench::test {
namespace {

TEST(LinesText, OnlyLinesOfTheKernelsOwnFileGetTheWordLine) {
    const Evidence own{0, "LDG", {"/project/k.cu", 5}};
    const Evidence in_header{16, "STG", {"/project/util.cuh", 40}};
    EXPECT_EQ(lines_text(std::array{own}, "/project/k.cu"), "line 5");
    EXPECT_EQ(lines_text(std::array{in_header}, "/project/k.cu"), "util.cuh:40");
    EXPECT_EQ(lines_text(std::array{in_header, own}, "/project/k.cu"), "lines 5 and util.cuh:40");
}

}  // namespace
}  // namespace warpbench::test
