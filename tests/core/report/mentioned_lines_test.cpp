#include "report/comparison/mentioned_lines.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace warpbench::test {
namespace {

/// Writes each mention that was found as [its text|the side and the line that it leads to].
std::string with_mentions_marked(std::string_view text) {
    const std::vector<PlaceOnSide> places{{Side::b, {"/w/k.cu", 3, 3}},
                                          {Side::b, {"/w/k.cu", 5, 5}},
                                          {Side::a, {"/w/old.cu", 5, 5}},
                                          {Side::b, {"/w/tile.cuh", 4, 3}},
                                          {Side::b, {"/w/k.cu", 19, 19}}};
    std::string marked;
    for (const TextRun& run : with_lines_found(text, places)) {
        marked += run.place ? fmt::format("[{}|{}{}]", run.text, run.place->side == Side::a ? 'A' : 'B',
                                          run.place->place.line)
                            : run.text;
    }
    return marked;
}

TEST(MentionedLines, AMentionGetsItsFileOnce) {
    EXPECT_EQ(with_mentions_marked("line 19 (4 to 9) and line 3 (1 to 2)."),
              "[line 19 of k.cu|B19] (4 to 9) and [line 3|B3] (1 to 2).");
    EXPECT_EQ(with_mentions_marked("on lines 3 and 7 to 9 alone"), "on [lines 3 and 7 to 9 of k.cu|B3] alone");
    EXPECT_EQ(with_mentions_marked("on line 4 of tile.cuh."), "on [line 4 of tile.cuh|B4].");
    EXPECT_EQ(with_mentions_marked("split (tile.cuh:4)"), "split ([tile.cuh:4|B4])");
    EXPECT_EQ(with_mentions_marked("on lines 3 and 4 of tile.cuh"), "on [lines 3 and 4 of tile.cuh|B3]");
}

TEST(MentionedLines, TheWordsAroundAMentionChooseItsSide) {
    EXPECT_EQ(with_mentions_marked("on line 5 of A, but"), "on [line 5 of A's old.cu|A5], but");
    EXPECT_EQ(with_mentions_marked("the removal of A's line 5"), "the removal of A's [line 5 of old.cu|A5]");
    EXPECT_EQ(with_mentions_marked("the change on line 5"), "the change on [line 5 of k.cu|B5]");
}

TEST(MentionedLines, WhatIsInDoubtStaysPlainText) {
    for (const char* text :
         {"the loop on line 5", "line 190", "inline 3", "line 3 of other.cu", "line 3 of A", "line "})
        EXPECT_EQ(with_mentions_marked(text), text);
}

}  // namespace
}  // namespace warpbench::test
