// These need an NVIDIA GPU and CUPTI, and are skipped without a GPU.

#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"
#include "launch/runner_client.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class RealProgram : public CliSandbox<> {
protected:
    void SetUp() override {
        use_real_gpu();
        const auto found = RunnerClient().probe();
        if (!found && found.error().kind == ErrorKind::missing_gpu) GTEST_SKIP() << found.error().message;
    }

    void build_program(const fs::path& source) const {
        const Command nvcc{
            toolkit().root / "bin/nvcc", {"-arch=native", "-lineinfo", copy(source), "-o", source.stem()}, work};
        const auto built = must(run_command(nvcc, {.deadline = Clock::now() + std::chrono::minutes(2)}));
        ASSERT_TRUE(built.ok()) << built.describe();
    }
    void build_cases() const { build_program("tests/fixtures/programs/cases.cu"); }
    static std::vector<std::string> capture_of(const std::string& kernel, const std::string& name) {
        return {"capture", "--kernel", kernel, "-o", "c.wbcap", "--timeout", name == "waiting" ? "1" : "60",
                "--",      "./cases",  name};
    }
    CommandResult swap_of(const std::string& kernel, const std::string& name) const {
        return cli({"swap", "cases.cu", "--define", "ADDEND=2", "--kernel", kernel, "--", "./cases", name});
    }
};

TEST_F(RealProgram, ASurveyCountsGraphsAndForkedChildren) {
    build_cases();
    EXPECT_EQ(cli_json({"survey", "--", "./cases", "graph"})["kernels"][0]["graph_launches"], 5);
    const json forked = cli_json({"survey", "--", "./cases", "children"});
    EXPECT_EQ(forked["program"]["processes"], 2);
    EXPECT_EQ(forked["kernels"][0]["launches"], 6);
}

TEST_F(RealProgram, PointersOfEveryKindAreReplayedExactly) {
    build_cases();
    for (const auto& [name, kernel] : {std::pair{"variables", "add_with_variables"},
                                       {"alias", "count_twice"},
                                       {"pool", "add"},
                                       {"range", "double_range"},
                                       {"list", "link_nodes"},
                                       {"list", "walk_nodes"}})
        EXPECT_EQ(cli_json(capture_of(kernel, name))["replay"], "exact") << name;
}

TEST_F(RealProgram, LaunchesOfEveryKindAreReplayed) {
    build_cases();
    for (const auto& [name, kernel] :
         {std::pair{"cooperative", "reverse_together"}, {"shared", "through_shared"}, {"texture", "add"}})
        EXPECT_EQ(cli_json(capture_of(kernel, name))["replay"], "exact") << name;
    EXPECT_EQ(cli_json(capture_of("sum_in_any_order", "atomics"))["replay"], "within_tolerance");
}

TEST_F(RealProgram, WhatCannotBeCapturedIsNamed) {
    build_cases();
    EXPECT_THAT(cli_error(capture_of("add", "graph"), 1), HasSubstr("only inside CUDA graphs"));
    EXPECT_THAT(cli_error(capture_of("sample", "texture"), 1), HasSubstr("uses a texture"));
    EXPECT_THAT(cli_error(capture_of("add", "mapped"), 1), HasSubstr("host memory that is mapped"));
    const auto waiting = cli(capture_of("wait_for_flag", "waiting"));
    EXPECT_THAT(waiting.errors, HasSubstr("A kernel that waits for another"));
    EXPECT_EQ(waiting.output, "out 1 1\n");
}

TEST_F(RealProgram, ASwapChangesTheProgramsOutputAndKeepsItsVariables) {
    build_cases();
    EXPECT_THAT(swap_of("add", "plain").output, testing::StartsWith("out 1 2\nout 2 3\nSwapped 3 launches"));
    EXPECT_THAT(swap_of("add_with_variables", "variables").output,
                testing::StartsWith("calls 3\nout 6 10\ncalls 3\nout 7 11\nSwapped 3 launches"));
    EXPECT_THAT(swap_of("count_twice", "alias").errors,
                HasSubstr("writes calls both by its name and through a pointer"));
    EXPECT_THAT(swap_of("through_shared", "shared").output, testing::StartsWith("out 256 255\nout 257 256\n"));
}

TEST_F(RealProgram, ASwapOutlivesAnotherModuleAndAResetOfTheDevice) {
    build_cases();
    EXPECT_THAT(swap_of("count_rounds", "unloading").output, testing::StartsWith("out 0 0\nout 3 0\n"));
    EXPECT_THAT(swap_of("add", "reset").output, testing::StartsWith("out 1 2\nout 1 2\nout 2 3\nout 2 3\nSwapped 6"));
}

TEST_F(RealProgram, ASwapHandlesCooperativeLaunchesAndRefusesGraphsAndVirtualCalls) {
    build_cases();
    EXPECT_THAT(swap_of("reverse_together", "cooperative").output, testing::StartsWith("out 48 47\nout 49 48\n"));
    const auto in_a_graph = swap_of("add", "graph");
    EXPECT_THAT(in_a_graph.output, testing::StartsWith("out 1 2\nout 1 2\n"));
    EXPECT_THAT(in_a_graph.errors, HasSubstr("they are launched by a CUDA graph"));
    EXPECT_THAT(swap_of("call_virtually", "virtual").errors, HasSubstr("a virtual function"));
}

TEST_F(RealProgram, TheExampleGoesRoundTheWholeLoop) {
    build_program("kernels/photos.cu");
    EXPECT_EQ(cli_json({"survey", "--", "./photos"})["kernels"][0]["display_name"], "blur(Album, float*)");
    const json captured = cli_json({"capture", "--kernel", "blur", "-o", "blur.wbcap", "--", "./photos"});
    EXPECT_EQ(captured["replay"], "exact");
    EXPECT_EQ(captured["source"]["code"], "identical");
    EXPECT_THAT(finding_ids(cli_json({"trace", "blur.wbcap"})["traces"][0]["findings"]),
                testing::Contains("uncoalesced-access"));

    const std::string source = must(read_file(work / "photos.cu"));
    write("photos.cu", replace_all(replace_all(source, "int y = blockIdx.x", "int x = blockIdx.x"),
                                   "int x = blockIdx.y", "int y = blockIdx.y"));
    const json timing = cli_json({"compare", "photos.cu", "--capture", "blur.wbcap", "--run"})["pairs"][0]["timing"];
    EXPECT_EQ(timing["verdict"], "faster");
    const json profiled = cli_json({"profile", "blur.wbcap"})["profiles"][0];
    EXPECT_THAT(finding_ids(profiled["findings"]), testing::Contains("uncoalesced-access"));
    const auto swapped = cli({"swap", "photos.cu", "--kernel", "blur", "--json", "--", "./photos"});
    const json report = json::parse(swapped.output);
    EXPECT_EQ(report["swapped"], 20);
    EXPECT_LT(report["after"]["total_us"].get<double>(), 0.7 * report["before"]["total_us"].get<double>());
    const auto printed = split_lines(swapped.errors);
    ASSERT_EQ(printed.size(), 2);
    EXPECT_EQ(printed[0], printed[1]);
}

TEST_F(RealProgram, ACapturedKernelIsTunedAndItsWinnerIsSwappedBack) {
    build_program("kernels/photos.cu");
    cli_json({"capture", "--kernel", "blur", "-o", "blur.wbcap", "--", "./photos"});
    const std::string grid = "cdiv(1024, block_x), cdiv(1024, block_y), 8";
    const json tuned = cli_json({"tune", "blur.wbcap", "--block", "32x8,8x32,4x64,2x128", "--grid", grid});
    const std::string block = tuned["best"]["at"]["block"];
    const json swapped =
        cli_json({"swap", "photos.cu", "--capture", "blur.wbcap", "--block", block, "--grid", grid, "--", "./photos"});
    EXPECT_EQ(swapped["swapped"], 20);
    EXPECT_LT(swapped["after"]["total_us"].get<double>(), 0.8 * swapped["before"]["total_us"].get<double>());
}

}  // namespace
}  // namespace warpbench::test
