#include "tune/local_search.hpp"

#include "harness/sandbox.hpp"
#include "harness/search_replay.hpp"
#include "results/results_file.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

/// Makes a space of two axes with the values 0 to `side` - 1.
template <class Allows>
SweepSpace square_space(std::size_t side, const Allows& allows) {
    std::vector<std::string> values(side);
    for (std::size_t i = 0; i < side; ++i) values[i] = std::to_string(i);
    SweepSpace space({{"define.X", values}, {"define.Y", values}});
    for (std::size_t x = 0; x < side; ++x) {
        for (std::size_t y = 0; y < side; ++y) {
            if (allows(x, y)) space.add({x, y});
        }
    }
    return space;
}

TEST(LocalSearches, ComeNearTheRecordedBestInATenthOfThePointsAndBeatRandomSearch) {
    const SearchReplay replay(must(load_results(source_path("kernels/sgemm.tiles.results.json"))));
    ASSERT_GE(replay.size(), 1000);
    const std::size_t budget = replay.size() / 10;
    const SearchScore local =
        score_over_seeds(20, [&](std::uint64_t seed) { return replay.local_search(seed, budget); });
    const SearchScore random =
        score_over_seeds(20, [&](std::uint64_t seed) { return replay.random_search(seed, budget); });
    EXPECT_GE(local.within_3_percent, 19);
    EXPECT_LT(local.ratios.median, random.ratios.median);
}

TEST(LocalSearches, ProposeEveryPointOnceWhateverTheyAreTold) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed, std::uint64_t holes) {
        const SweepSpace space =
            square_space(8, [holes](std::size_t x, std::size_t y) { return (holes >> (8 * x + y) & 1U) == 0; });
        LocalSearch search(space, seed);
        std::mt19937_64 random(seed);
        std::set<std::size_t> proposed;
        while (const auto point = search.propose()) {
            RC_ASSERT(proposed.insert(*point).second);
            RC_ASSERT(space.find(space.at(*point)) == point);
            if (random() % 3 == 0) search.note_failure(*point);
            if (random() % 3 == 0) search.note_time(*point, static_cast<double>(random() % 100));
        }
        RC_ASSERT(proposed.size() == space.size());
    }));
}

TEST(LocalSearches, FollowParametersThatCanOnlyChangeTogether) {
    const SweepSpace space = square_space(500, [](std::size_t x, std::size_t y) { return x == y; });
    const SearchScore score = score_over_seeds(20, [&space](std::uint64_t seed) {
        LocalSearch search(space, seed);
        std::size_t best = space.size();
        for (int i = 0; i < 100; ++i) {
            const std::size_t point = search.propose().value();
            search.note_time(point, static_cast<double>(point));
            best = std::min(best, point);
        }
        return static_cast<double>(best);
    });
    // By chance alone, a fifth of the searches would reach the best point.
    EXPECT_EQ(score.ratios.q3, 0);
}

}  // namespace
}  // namespace warpbench::test
