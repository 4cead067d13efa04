#include "harness/sandbox.hpp"
#include "project/source.hpp"
#include "project/sweep_table.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "report/sweep/sweep_plot.hpp"
#include "report/sweep/sweep_text.hpp"
#include "results/fingerprints.hpp"
#include "results/results_file.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

SweepResults sample() {
    return must(load_results(source_path("tests/fixtures/formats/results.v1.json")));
}

TEST(Examples, EachSweepHasRecordedResultsThatStillMatchIt) {
    int examples = 0;
    for (const fs::path& path : list_folder(source_path("kernels"))) {
        // The transpose shows traces, which need no recording, and the photos are a program to run.
        if (path.extension() != ".cu" || path.stem() == "transpose" || path.stem() == "photos") continue;
        ++examples;
        const auto [snapshot, project] = must(open_source(path));
        EXPECT_THAT(project.sweeps, Not(IsEmpty())) << path;
        for (const SweepSpec& sweep : project.sweeps) {
            const fs::path file = results_path_for(path, sweep.name);
            SCOPED_TRACE(file.string() + ": make it again with packaging/record_examples.sh");
            const SweepResults results = must(load_results(file));
            EXPECT_TRUE(results.is_complete);
            EXPECT_EQ(results.spec.conditions, sweep.conditions);
            EXPECT_THAT(recorded_on_text(results),
                        testing::MatchesRegex(results.search ? "NVIDIA H200.*" : "NVIDIA H100.* and NVIDIA H200.*"));
            for (const SweepAxis& each : sweep.axes) {
                if (each.values.front() == axis::all) continue;
                EXPECT_EQ(*results.spec.find(each.key), each);
            }
            for (const SweepPoint& point : results.points) {
                EXPECT_TRUE(is_current(point, source_hash(snapshot, {}), project));
                EXPECT_THAT(point.status_name(), testing::AnyOf("ok", "cannot_run"));
                EXPECT_TRUE(!point.time || point.time->differs_from.empty());
            }
        }
    }
    EXPECT_EQ(examples, 8);
}

TEST(Examples, AnEditOfTheSourceOrTheLaunchPutsResultsOutOfDate) {
    auto [snapshot, project] = must(open_source(source_path("kernels/spills.cu")));
    const SweepPoint point = must(load_results(results_path_for(snapshot.path, "caps"))).points.at(0);
    EXPECT_TRUE(is_current(point, source_hash({"", replace_all(snapshot.text, "\n", "\r\n")}, {}), project));
    EXPECT_FALSE(is_current(point, source_hash({"", snapshot.text + ' '}, {}), project));
    EXPECT_FALSE(is_current(point, source_hash(snapshot, {}), must(with_parameters(project, {{"K", "32"}}))));
    project.launches.at(0).block = {"64"};
    EXPECT_FALSE(is_current(point, source_hash(snapshot, {}), project));
}

TEST(ResultsFiles, Version1IsReadWhole) {
    const SweepResults results = sample();
    ASSERT_EQ(results.points.size(), 16);
    const SweepPoint& first = results.points.front();
    EXPECT_EQ(first.at, (Coordinates{{"arch", "sm_80"}, {"kernel", "solve_tridiagonal"}, {"toolkit", "12.4"}}));
    EXPECT_EQ(std::tuple(first.kernels.at(0).resources.registers, first.time->registers, first.time->loaded_as),
              std::tuple(48, 64, LoadedAs::ptx_jit));
    EXPECT_NEAR(first.time->summary.median, 107.5, 0.1);
    EXPECT_EQ(must(parse_results(results_json(results), "r")), results);
}

TEST(ResultsFiles, ADamagedOrNewerOneIsRefusedByName) {
    const std::string text = results_json(sample());
    const auto error = [&](std::string_view from, std::string_view to) {
        return error_of(parse_results(replace_all(text, from, to), "r.json"));
    };
    EXPECT_THAT(error("\"version\": 1", "\"version\": 2"), HasSubstr("r.json has version 2"));
    EXPECT_THAT(error("median_us", "median"), testing::ContainsRegex("damaged at point 1: .*median_us"));
    EXPECT_THAT(error("sm_86", "sm_x"), HasSubstr("damaged at point 2"));
    EXPECT_THAT(error_of(parse_results(text.substr(0, 500), "r.json")), HasSubstr("cut short"));
    EXPECT_TRUE(rc::check([&] {
        std::string damaged = text;
        damaged[*rc::gen::resize(100, rc::gen::inRange(std::size_t{0}, text.size()))] =
            *rc::gen::elementOf(std::string("0-9\"x.[n"));
        if (const auto read = parse_results(damaged, "r"))
            RC_ASSERT(contains(sweep_text(*read), "Registers") && !sweep_csv(*read).empty());
    }));
}

TEST(Plots, HaveASeriesForEachGpuOnlyWhereTheFigureIsMeasured) {
    const SweepResults results = sample();
    const SweepTable table(results);
    const auto names = [&](const PlotChoice& choice) {
        std::vector<std::string> all;
        for (const auto& series : make_plot(table, choice).series) all.push_back(series.name);
        return join(all, "; ");
    };
    EXPECT_EQ(names({axis::target}),
              "CUDA 12.4, NVIDIA H100 80GB HBM3; CUDA 12.4, NVIDIA H200; CUDA 13.0, NVIDIA H100 80GB HBM3; CUDA 13.0, "
              "NVIDIA H200");
    EXPECT_EQ(names({.x = axis::target, .figure = SweepFigure::registers}), "CUDA 12.4; CUDA 13.0");
    const SweepPlot native = make_plot(table, {axis::toolkit, axis::gpu, {{axis::target, "sm_90"}}});
    EXPECT_THAT(native.groups, ElementsAre("CUDA 12.4", "CUDA 13.0"));
    EXPECT_EQ(table.label(*fastest(native.series.at(0).rows)), "CUDA 12.4, sm_90, NVIDIA H100 80GB HBM3");
}

TEST(Plots, MergedSweepsWithOtherAxesLoseNoPoint) {
    SweepResults merged;
    for (const char* sweep : {"caps", "targets"})
        merged.merge(must(load_results(results_path_for(source_path("kernels/gemv.cu"), sweep))));
    const SweepTable table(merged);
    EXPECT_EQ(make_plot(table, {axis::target}).groups.front(), "sm_75");
    // Both sweeps have sm_90 with no cap, on two GPUs.
    EXPECT_EQ(make_plot(table, {axis::register_cap}).rows().size(), merged.points.size() - 2);
}

TEST(SweepLists, SplitOnlyOutsideBrackets) {
    EXPECT_THAT(split_list("a, tile<pair<int, int>, 8>,b"), ElementsAre("a", "tile<pair<int, int>, 8>", "b"));
    EXPECT_THAT(split_list("1 << 4, min(1, 2), 64 >> 1, 3"), ElementsAre("1 << 4", "min(1, 2)", "64 >> 1", "3"));
}

}  // namespace
}  // namespace warpbench::test
