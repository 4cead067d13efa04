#include "trace/block_choice.hpp"

#include <gtest/gtest.h>

#include <set>

namespace warpbench::tracing {
namespace {

TEST(BlockChoice, TheWeightsAddUpToTheGridAndEnoughBlocksAreAllOfIt) {
    for (const Dimensions& grid :
         {Dimensions{1, 1, 1}, {2, 1, 1}, {3, 1, 1}, {1, 7, 1}, {2, 2, 2}, {9, 5, 1}, {4, 3, 6}, {500, 1, 3}}) {
        for (const std::uint64_t count : {std::uint64_t{0}, std::uint64_t{2}, std::uint64_t{20}, volume(grid)}) {
            std::set<Dimensions> places{{0, 0, 0}, last_block(grid)};
            std::uint64_t weights = places.size();
            const auto chosen = choose_other_blocks(grid, count);
            for (const auto& [place, weight] : chosen) {
                EXPECT_TRUE(place[0] < grid[0] && place[1] < grid[1] && place[2] < grid[2]);
                places.insert(place);
                weights += weight;
            }
            EXPECT_EQ(weights, volume(grid));
            EXPECT_LE(chosen.size(), std::max<std::uint64_t>(count, 1));
            EXPECT_TRUE(count < volume(grid) || places.size() == volume(grid));
        }
    }
}

}  // namespace
}  // namespace warpbench::tracing
