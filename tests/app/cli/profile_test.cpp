#include "app/cli/cli.hpp"
#include "harness/planted.hpp"
#include "launch/runner_client.hpp"

namespace warpbench::test {
namespace {

class CliProfile : public CliSandbox<> {
protected:
    CliProfile() {
        use_fake_profiler();
        copy(planted_source);
        write("planted.warpbench.toml", planted_project_for_the_stand_in());
    }

    static std::vector<std::string> profile(std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"profile", "planted.cu", "--kernel", "conflicted"});
        return more;
    }
    std::string ncu_log() const { return read_stream(root / "ncu.log"); }
};

TEST_F(CliProfile, ItReportsTheLinesAndFindingsAndLeavesTheClocksAlone) {
    const json result = cli_json(profile()).at("profiles").at(0);
    const json& finding = result.at("findings").at(0);
    EXPECT_EQ(fmt::format("{}:{}", finding["id"].get<std::string>(), finding["line"].dump()),
              planted_findings().at("conflicted").at(0));
    EXPECT_EQ(finding["measured"], true);
    EXPECT_EQ((json{result["blocks"], result["block_threads"], result["profiler"], result["summary"]["waves"]}),
              (json{4096, 512, "1.2.3", 15.52}));
    EXPECT_GT(result["lines"][0]["sample_share"], result["lines"][1]["sample_share"]);
    EXPECT_THAT(ncu_log(), testing::AllOf(HasSubstr("--clock-control none"),
                                          HasSubstr("--kernel-name _Z10conflictedPKfPfi --launch-count 1")));
    // The first runner has left the GPU before the second makes its one launch.
    const std::string under_ncu(after(join(fake_gpu_log(), "\n"), "release "));
    EXPECT_EQ(std::ranges::count_if(split_lines(under_ncu), [](auto line) { return contains(line, "conflicted"); }), 1);
    EXPECT_THAT(temporary_files(), IsEmpty());

    EXPECT_THAT(
        cli(profile({"--sass"})).output,
        testing::AllOf(
            testing::ContainsRegex("planted.cu:21 +waiting for shared memory or a special function unit +[0-9]+%"),
            testing::ContainsRegex(R"(32 passes where 1 would do \(measured, [0-9]+% of the samples\))"),
            testing::ContainsRegex("LDS [^\n]* 131k +20\n")));
}

TEST_F(CliProfile, ShortLaunchesShareOneStartOfNcuAndKeepTheirOwnCounters) {
    const json together = cli_json({"profile", "planted.cu", "--param", "N=512"}).at("profiles");
    ASSERT_EQ(together.size(), planted_findings().size());
    EXPECT_THAT(split_lines(ncu_log()), ElementsAre(HasSubstr(fmt::format("--launch-count {} ", together.size()))));
    for (const json& shared : {together.front(), together.at(2), together.back()}) {
        const json alone =
            cli_json({"profile", "planted.cu", "--param", "N=512", "--launch", shared["launch"]})["profiles"].at(0);
        EXPECT_EQ(shared["summary"], alone["summary"]);
        EXPECT_EQ(shared["lines"], alone["lines"]);
    }
}

TEST_F(CliProfile, TheLaunchesBeforeOneThatFaultsAreStillProfiled) {
    write("planted.cu", must(read_file(work / "planted.cu")) + "__global__ void faults() {}\n");
    write("planted.warpbench.toml",
          planted_project_for_the_stand_in() + "\n[launch.faults]\nkernel = 'faults'\ngrid = 1\nblock = 1\n");
    const json report = cli_json({"profile", "planted.cu", "--param", "N=512"}, 1);
    EXPECT_EQ(report["error"]["kind"], "kernel_fault");
    EXPECT_EQ(report["profiles"].size(), planted_findings().size());
}

TEST_F(CliProfile, ALaunchThatFailsUnderNcuIsNamedAndCostsNoEarlierProfile) {
    set_variable("FAKE_NCU_SAYS", "LaunchFailed");
    set_variable("FAKE_NCU_PICKS", "conflicted");
    const json report = cli_json({"profile", "planted.cu", "--param", "N=512"}, 4);
    EXPECT_EQ(report["error"]["message"], "launch 'conflicted': ncu failed: LaunchFailed");
    EXPECT_EQ(report["profiles"].size(), 2);
}

TEST_F(CliProfile, ItAddsToAResultsFileAndSavesTheReport) {
    const json points = json::parse(must(read_file(copy("tests/fixtures/formats/results.v1.json"))))["points"];
    cli_json(profile({"-o", "results.v1.json", "--report", "k.ncu-rep"}));
    EXPECT_EQ(must(read_file(work / "k.ncu-rep")), "conflicted");
    cli_json({"profile", "planted.cu", "--launch", "padded", "-o", "other.json"});
    cli_json({"results", "results.v1.json", "other.json", "other.json", "-o", "merged.json"});
    const json merged = json::parse(must(read_file(work / "merged.json")));
    EXPECT_EQ(merged["points"].size(), points.size());
    EXPECT_EQ(merged["profiles"].size(), 2);
    EXPECT_THAT(cli({"results", "other.json"}).output, testing::StartsWith("padded: FAKE"));
    EXPECT_THAT(cli_error({"results", "other.json", "-o", "table.csv"}, 2), HasSubstr("hold only profiles"));

    cli_json({"sweep", "planted.cu", "--arch", "sm_90", "-o", "other.json"});
    EXPECT_EQ(cli_json({"results", "other.json"})["profiles"].size(), 1);

    const std::string log = ncu_log();
    write("notes.json", "{}");
    EXPECT_THAT(cli_error(profile({"-o", "notes.json"}), 2), HasSubstr("not a Warpbench results file"));
    EXPECT_THAT(cli_error(profile({"--report", "planted.cu"}), 2), HasSubstr("ends in .ncu-rep"));
    EXPECT_THAT(cli_error(profile({"--report", "no/k.ncu-rep"}), 2),
                HasSubstr("the folder for no/k.ncu-rep does not exist"));
    EXPECT_THAT(cli_error({"profile", "planted.cu", "--report", "k.ncu-rep"}, 2),
                HasSubstr("choose one with --launch"));
    EXPECT_EQ(ncu_log(), log);
}

TEST_F(CliProfile, EachRefusalHasItsRemedyAndTimingStillWorks) {
    const auto refused = [this](const char* says, int status = 3) {
        set_variable("FAKE_NCU_SAYS", says);
        return cli_error(profile({"--param", "N=64"}), status);
    };
    EXPECT_THAT(refused("ERR_NVGPUCTRPERM - The user does not have permission"),
                testing::ContainsRegex("^counters_denied: .*NVreg_RestrictProfilingToAdminUsers=0.*SYS_ADMIN"));
    EXPECT_THAT(refused("Profiling failed because a driver resource was unavailable."),
                testing::ContainsRegex("^counters_denied: .*dcgmi"));
    EXPECT_THAT(refused("Profiling is not supported on device 0."),
                testing::ContainsRegex("^counters_unsupported: .*newer Nsight Compute"));
    EXPECT_EQ(refused("Something new.", 4), "tool_failure: ncu failed: Something new.");
    set_variable("WARPBENCH_NCU", work / "absent");
    EXPECT_THAT(refused(""), testing::ContainsRegex("^missing_profiler: .*absent, which is not a program"));
    set_variable("WARPBENCH_NCU", write_script("ncu", "echo 17.1.0"));
    EXPECT_THAT(refused(""), HasSubstr("is not a working Nsight Compute"));
    EXPECT_EQ(cli_json({"run", "planted.cu", "--kernel", "padded", "--param", "N=64"})["measurements"].size(), 1);
}

TEST_F(CliProfile, WhatCannotBeProfiledNeverGetsToNcu) {
    EXPECT_THAT(cli_error(profile({"--arch", "sm_80", "--param", "N=64"}), 2), HasSubstr("build for sm_90 to profile"));
    write("k.cu", "__global__ void faults() {}");
    EXPECT_THAT(cli_error({"profile", "k.cu", "--guess"}, 1), HasSubstr("kernel_fault"));
    const auto greeting = write("greeting", encode(Hello{oldest_protocol}));
    RunnerClient old({write_script("runner", fmt::format("cat '{}'; cat > /dev/null", greeting.string()))});
    EXPECT_THAT(error_of(old.profile({})), HasSubstr("too old to profile"));
    EXPECT_THAT(ncu_log(), IsEmpty());
}

TEST_F(CliProfile, ItShowsProgressAndCanBeCancelledOrRunOutOfTime) {
    set_variable("FAKE_NCU_STALLS", "1");
    ProfileRequest request{{.sides = {{.cubin = ".entry", .launch = {"_Z1kv"}}}}};
    RunnerClient runner;
    std::stop_source stop;
    runner.progress = [&stop](const std::string& text) {
        if (text == "Collecting counters, 20%") stop.request_stop();
    };
    EXPECT_EQ(error_of(runner.profile(request, stop.get_token())), "cancelled: cancelled");
    EXPECT_TRUE(
        eventually([this] { return !contains(join(processes(), "\n"), "sleep") && temporary_files().empty(); }));
    EXPECT_EQ(must(runner.measure(request.run)).series.size(), 1);

    request.run.timeout_s = 0.5;
    EXPECT_THAT(error_of(runner.profile(request)),
                HasSubstr("kernel_timeout: the profile was stopped at its time limit of 0.5 s"));
}

TEST_F(CliProfile, AComparisonSaysWhichCountersMovedMost) {
    std::vector<std::string> compare{"compare", "planted.cu",  "--kernel", "conflicted", "--b-kernel",
                                     "padded",  "--no-causes", "--launch", "conflicted"};
    EXPECT_THAT(cli_error(compare, 2), HasSubstr("--launch requires --run or --profile"));
    compare.emplace_back("--profile");
    const json pair = cli_json(compare).at("pairs").at(0);
    EXPECT_EQ(pair["timing"], json());
    EXPECT_EQ((json{pair["profiles"]["a"]["short_name"], pair["profiles"]["b"]["short_name"]}),
              (json{"conflicted", "padded"}));
    EXPECT_EQ(pair["profiles"]["moved"][0], "Shared-memory passes: from 4.33M to 262k.");
    EXPECT_THAT(cli(compare).output,
                testing::ContainsRegex("Shared-memory passes +4.33M +262k\n.*moved most\n  - Shared"));
}

}  // namespace
}  // namespace warpbench::test
