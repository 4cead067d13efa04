#include "whole_project/parallel.hpp"

#include "harness/sandbox.hpp"
#include "project/project_folders.hpp"

#include <array>
#include <atomic>

namespace warpbench::test {
namespace {

using ParallelRun = Sandbox;

TEST_F(ParallelRun, TheYoungerTaskGivesWayWhenMemoryRunsShortAndIsDoneLater) {
    // Two tasks together leave no memory. The first ends only once the second has been stopped.
    std::atomic<int> running = 0;
    std::atomic<int> stopped = 0;
    std::array<std::atomic<int>, 2> finished{};
    const ParallelLimits limits{2, [&running] { return running > 1 ? 0 : 8 * gibibyte; }};
    const auto task = [&](std::size_t index, const std::stop_token& stop) -> Result<> {
        ++running;
        EXPECT_TRUE(eventually([&] { return stop.stop_requested() || stopped > 0; }));
        --running;
        if (stop.stop_requested()) {
            ++stopped;
            return cancelled();
        }
        ++finished.at(index);
        return {};
    };
    must(run_in_parallel(2, limits, task, {}));
    EXPECT_EQ(stopped.load(), 1);
    for (const std::atomic<int>& times : finished) EXPECT_EQ(times.load(), 1);
}

TEST_F(ParallelRun, AMachineWithMemoryForOneDoesOneAtATime) {
    std::atomic<int> readings = 0;
    std::vector<std::size_t> order;
    const ParallelLimits limits{0, [&readings] { return readings++ == 0 ? gibibyte : 0; }};
    const auto task = [&order](std::size_t index, const std::stop_token& /*stop*/) -> Result<> {
        order.push_back(index);
        return {};
    };
    must(run_in_parallel(3, limits, task, {}));
    EXPECT_THAT(order, ElementsAre(0, 1, 2));
}

TEST_F(ParallelRun, ThisMachineHasSomeMemory) {
    EXPECT_GT(available_memory(), 0);
    EXPECT_LT(available_memory(), gibibyte * 1024 * 1024);
}

TEST(PathPatterns, FitAsThoseOfGitDo) {
    for (const char* pattern :
         {"src", "src/", "./src", "gemm", "*.cu", "tile?.cu", "src/*.cu", "src/**/gemm/*", "**/tile8.cu"})
        EXPECT_TRUE(path_fits("src/gemm/tile8.cu", pattern)) << pattern;
    for (const char* pattern : {"sr", "./gemm", "gemm/tile8.cu", "*.cuh", "tile"})
        EXPECT_FALSE(path_fits("src/gemm/tile8.cu", pattern)) << pattern;
    EXPECT_TRUE(path_fits("a[1].cu", "a[1].cu"));
}

}  // namespace
}  // namespace warpbench::test
