#include "app/cli/cli.hpp"
#include "harness/tunable.hpp"
#include "results/results_file.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class CliTune : public CliSandbox<> {
protected:
    CliTune() {
        write("k.cu", tunable_source);
        write("k.warpbench.toml", tunable_project);
        use_fake_gpu();
    }

    static std::vector<std::string> tuning(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"tune", "k.cu", "--budget-seconds", "3000"});
        return arguments;
    }

    json tune(std::vector<std::string> arguments) const { return cli_json(tuning(std::move(arguments))); }

    static json point_of(const json& report, const std::string& instance) {
        for (const json& point : report.at("points")) {
            if (point.at("instance") == instance) return point;
        }
        throw std::runtime_error(instance + " was not tried");
    }
};

TEST_F(CliTune, TheWinnerIsTheFastestRightPointAndIsTimedAfresh) {
    const json report =
        tune({"--template", "How=slowly,wrongly_quickly,partly_quickly,faults,quickly", "-o", "r.json"});
    EXPECT_EQ(report["schema"], "warpbench.tune");
    EXPECT_EQ(report["best"]["instance"], "adds<quickly, 32, 1>");
    EXPECT_EQ(report["timing"]["verdict"], "faster");
    EXPECT_EQ(report["best"]["timing"], report["timing"]);
    EXPECT_NEAR(report["timing"]["ratio"].get<double>(), 0.5, 0.01);
    EXPECT_EQ(report["points"][0]["instance"], "adds<plainly, 32, 1>") << "the start, which no axis has";
    EXPECT_EQ(point_of(report, "adds<faults, 32, 1>")["status"], "kernel_fault");
    EXPECT_EQ(point_of(report, "adds<wrongly_quickly, 32, 1>")["measurements"][0]["differs_from"], "the start");
    EXPECT_EQ(point_of(report, "adds<partly_quickly, 32, 1>")["measurements"][0]["unwritten"], 3);

    const json loser = point_of(report, "adds<slowly, 32, 1>")["measurements"][0];
    EXPECT_EQ(std::pair(loser["stopped_early"], loser["samples"]), std::pair(json(true), json(5)));
    EXPECT_GT(report["best"]["measurements"][0]["samples"], 5);

    const std::string text = cli({"results", "r.json"}).output;
    for (const char* part :
         {"The winner is 2.00\u00D7 faster than the start", "It changes How plainly to quickly.",
          "Instance  adds<quickly, 32, 1>", "How  quickly, plainly (2.00\u00D7), slowly (2.20\u00D7)",
          "- How=faults: kernel fault", "Tried the start and 5 of 5 points"})
        EXPECT_THAT(text, HasSubstr(part));
}

TEST_F(CliTune, APointThatIsRightOnlyForOneInputLosesToTheNextFastest) {
    const json report = tune({"--template", "How=luckily_quickly,slowly"});
    EXPECT_EQ(report["best"], nullptr);
    const json lucky = point_of(report, "adds<luckily_quickly, 32, 1>");
    EXPECT_EQ(lucky["status"], "wrong_output");
    EXPECT_EQ(lucky["reason"], "its outputs do not match the start's with a second random seed");

    const json further = tune({"--kernel", "adds<slowly, 32>", "--template", "How=luckily_quickly,plainly"});
    EXPECT_EQ(further["best"]["instance"], "adds<plainly, 32>");
}

TEST_F(CliTune, NothingFasterIsAResultAndEqualCodeIsTimedOnce) {
    const json report = tune({"--template", "U=1,3,4,5"});
    EXPECT_EQ(report["best"], nullptr);
    EXPECT_EQ(report["complete"], true);
    const json same = column(report["points"], "/measurements/0/same_as");
    EXPECT_EQ(std::count(same.begin(), same.end(), json()), 2) << "the start, and one of the others";
    int launched = 0;
    for (const char* argument : {"Li3EE", "Li4EE", "Li5EE"}) launched += fake_gpu_launches(argument) > 0 ? 1 : 0;
    EXPECT_EQ(launched, 1);
    EXPECT_THAT(cli(tuning({"--template", "U=1,3,4,5"})).output, HasSubstr("Nothing faster was found"));
}

TEST_F(CliTune, PointsThatCannotWorkNeverReachTheGpuAndSpoilNoOtherOfTheirBuild) {
    const json report = tune({"--template", "B=16,48,64,128,2048", "--template", "U=1,2"});
    const std::map<std::string, std::pair<std::string, std::string>> expected{
        {"16", {"hazard", "race on staged"}},
        {"48", {"compile_error", "no block of 48"}},
        {"64", {"compile_error", "too much shared data"}},
        {"2048", {"does_not_fit", "1024 threads, not 2048"}}};
    for (const char* unrolling : {"1", "2"}) {
        EXPECT_EQ(point_of(report, fmt::format("adds<plainly, 128, {}>", unrolling))["status"], "ok");
        for (const auto& [block, outcome] : expected) {
            const json point = point_of(report, fmt::format("adds<plainly, {}, {}>", block, unrolling));
            EXPECT_EQ(point["status"], outcome.first);
            EXPECT_THAT(point["reason"].dump(), HasSubstr(outcome.second));
            EXPECT_EQ(fake_gpu_launches(fmt::format("Li{}E", block)), 0);
        }
    }
}

TEST_F(CliTune, ItGoesOnAfterAnInterruptionUnlessTheSourceHasChanged) {
    const std::vector<std::string> arguments{"--template", "How=slowly,hangs", "--max-points", "9"};
    tune({"--template", "How=slowly,quickly"});
    const auto launches = fake_gpu_launches("slowly");
    auto running = must(ChildProcess::start(cli_command(work, tuning(arguments))));
    ASSERT_TRUE(eventually([this] { return fake_gpu_launches("hangs") > 0; }));
    running.finish();
    const SweepResults kept = must(load_results(last_run_path(work / "k.cu", ".tune")));
    EXPECT_EQ(std::pair(kept.points.size(), kept.is_complete), std::pair(std::size_t{2}, false));

    const json resumed = tune({"--template", "How=slowly,quickly"});
    EXPECT_EQ(resumed["search"]["resumed_points"], 1);
    EXPECT_EQ(resumed["best"]["instance"], "adds<quickly, 32, 1>");
    EXPECT_EQ(fake_gpu_launches("slowly"), launches);

    EXPECT_EQ(tune({"--template", "How=slowly,quickly", "--fresh"})["search"]["resumed_points"], 0);
    write("k.cu", std::string(tunable_source) + "// edited\n");
    EXPECT_EQ(tune({"--template", "How=slowly,quickly"})["search"]["resumed_points"], 0);
}

TEST_F(CliTune, ItKeepsWhatANewAxisLeavesTrueAndNoVerdictOnAHazardThatNoLongerHolds) {
    write("k.warpbench.toml", "ignore = ['shared-race']\n" + std::string(tunable_project));
    const std::vector<std::string> racy{"--template", "How=plainly,quickly", "--template", "B=16,32", "--where",
                                        "B == 16"};
    EXPECT_EQ(tune(racy)["best"]["instance"], "adds<quickly, 16, 1>");

    std::vector<std::string> other = racy;
    other.insert(other.end(), {"--maxrregcount", "none,32", "--where", "How == quickly"});
    const json search = tune(other)["search"];
    EXPECT_EQ(search["resumed_points"], 1);
    EXPECT_THAT(search["notes"].dump(), HasSubstr("leaves out 1 point of the last search"));

    write("k.warpbench.toml", tunable_project);
    EXPECT_EQ(column(tune(other)["points"], "/status"), (json{"ok", "hazard", "hazard"}));
}

TEST_F(CliTune, AKernelThatNeedsASweptMacroStartsFromTheFirstPointThatWorks) {
    const json report = tune({"--kernel", "adds<plainly, X>", "--define", "X=2048,32,128"});
    EXPECT_EQ(report["search"]["start"]["define.X"], "32");
    EXPECT_THAT(report["search"]["notes"].dump(), HasSubstr("The start is the first point that works"));
    EXPECT_EQ(report["points"].size(), 3);
}

TEST_F(CliTune, MacrosBlocksCapsAndFlagsAreSearchedWithinTheBudget) {
    write("k.cu", "#ifndef HOW\n#define HOW plainly\n#endif\n" + std::string(tunable_source) +
                      "template __global__ void adds<HOW, 128>(const float*, float*, int);\n");
    write("k.warpbench.toml", replace_all(after(tunable_project, "\n"), "\"B\"", "32"));
    const json report = tune({"--define", "HOW=slowly,quickly", "--block", "32,64", "--maxrregcount", "24,none",
                              "--flag-set=", "--flag-set=-use_fast_math", "--where",
                              "maxrregcount == 24 && block_size == 64", "-o", "r.csv"});
    EXPECT_EQ(
        report["search"]["start"],
        (json{{"arch", "sm_90"}, {"toolkit", "13.0"}, {"kernel", "adds"}, {"flags", ""}, {"maxrregcount", "none"}}));
    EXPECT_EQ(report["best"]["defines"]["HOW"], "quickly");
    EXPECT_EQ(split_lines(must(read_file(work / "r.csv"))).size(), 6);
    const std::string text = cli({"results", last_run_path(work / "k.cu", ".tune")}).output;
    EXPECT_THAT(text, testing::ContainsRegex("#define HOW quickly.*-maxrregcount=24.*grid 1, block 64"));

    const std::vector<std::string> blocks{"tune", "k.cu", "--block", "32,64,96,128", "--fresh"};
    const auto tried_with = [&](const char* option, const char* value) {
        std::vector<std::string> arguments = blocks;
        arguments.insert(arguments.end(), {option, value});
        return cli_json(arguments)["points"].size();
    };
    EXPECT_EQ(tried_with("--budget-seconds", "0.001"), 1);
    EXPECT_THAT(tried_with("--max-points", "2"), testing::AnyOf(2, 3)) << "a block of 32 is the start's";
}

TEST_F(CliTune, WithNoInstanceTheFirstPointThatWorksIsTheStart) {
    write("k.warpbench.toml", after(tunable_project, "\n"));
    const json report = tune({"--template", "B=48,32", "--template", "How=plainly,quickly"});
    EXPECT_EQ(report["points"][0]["instance"], "adds<plainly, 32>");
    EXPECT_EQ(report["points"].size(), 4);
    EXPECT_EQ(report["best"]["instance"], "adds<quickly, 32>");
}

TEST_F(CliTune, ASearchThatCannotStartSaysWhyAndLeavesItsFileAlone) {
    const fs::path file = copy("tests/fixtures/formats/search.v1.json");
    const std::string earlier = must(read_file(file));
    const auto failure = [&](std::vector<std::string> arguments, int status) {
        arguments.insert(arguments.end(), {"--template", "U=1,2", "-o", file});
        return cli_error(tuning(std::move(arguments)), status);
    };
    EXPECT_THAT(failure({"--kernel", "adds<faults, 32>"}, 1),
                HasSubstr("kernel_fault: the search starts from adds<faults, 32>, which has to work"));
    EXPECT_THAT(failure({"--kernel", "adds<plainly, 16>"}, 1), HasSubstr("race on staged"));
    EXPECT_THAT(cli_error(tuning({"--block", "32"}), 2), HasSubstr("say what to sweep over"));
    EXPECT_THAT(failure({"--gpu", "0,1"}, 2), HasSubstr("one problem on one GPU"));
    set_variable("FAKE_CUDA_INIT", "100");
    EXPECT_THAT(failure({}, 3), HasSubstr("missing_gpu"));
    EXPECT_EQ(must(read_file(file)), earlier);

    set_variable("FAKE_CUDA_INIT", "0");
    write("k.cu", "__global__ void k() {}");
    write("k.warpbench.toml", "[launch.l]\nkernel = 'k'\ngrid = 1\nblock = 32\n");
    EXPECT_THAT(cli_error(tuning({"--block", "32,64"}), 2), HasSubstr("it changes no buffer"));
}

TEST_F(CliTune, Version1OfASearchAndOfItsProjectFileAreReadWhole) {
    const fs::path formats = source_path("tests/fixtures/formats");
    const SweepResults results = must(load_results(formats / "search.v1.json"));
    EXPECT_EQ(results_json(results), must(read_file(formats / "search.v1.json")));
    EXPECT_EQ(results.search->rematch->challenger.at("template.How"), "quickly");

    write("k.warpbench.toml", must(read_file(formats / "project-templates.v1.warpbench.toml")));
    EXPECT_EQ(tune({"--kernel", "adds"})["axes"], json::parse(results_json(results))["axes"]);
}

TEST_F(CliTune, ASearchOverTargetsStartsFromTheGpusOwn) {
    set_variable("FAKE_CUDA_ARCH", "80");
    const json report = tune({"--arch", "sm_90,sm_80", "--template", "How=quickly"});
    EXPECT_EQ(report["points"].at(0)["arch"], "sm_80");
}

}  // namespace
}  // namespace warpbench::test
