// Usage: warpbench-search-bench RESULTS [SEEDS]
// Replays a search that has timed every point, such as kernels/sgemm.tiles.results.json, with a tenth of its points as
// the budget. It holds the search that `tune` uses against random search, and needs no GPU.

#include "harness/search_replay.hpp"
#include "results/results_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <cstdio>

int main(int argc, char** argv) try {
    using namespace warpbench;
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    const auto results = load_results(argc > 1 ? arguments[1] : "");
    if (!results || !results->search) {
        fmt::print(stderr, "Usage: warpbench-search-bench RESULTS [SEEDS], with the results of a whole search\n");
        return 2;
    }
    const std::size_t seeds = parse_number<std::size_t>(argc > 2 ? arguments[2] : "").value_or(20);
    const test::SearchReplay replay(*results);
    const std::size_t budget = replay.size() / 10;
    fmt::print("{} of {} points, {} seeds; times are over the exhaustive best\n", budget, replay.size(), seeds);

    const auto report = [seeds](std::string_view name, const auto& search) {
        const auto [ratios, within] = test::score_over_seeds(seeds, search);
        fmt::print("{}: within 3% in {}, median {:.4f}, worst {:.4f}\n", name, within, ratios.median, ratios.max);
    };
    report("local search", [&](std::uint64_t seed) { return replay.local_search(seed, budget); });
    report("random search", [&](std::uint64_t seed) { return replay.random_search(seed, budget); });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "Every point of the search needs a time: %s\n", error.what());
    return 1;
}
