#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"
#include "report/sweep/sweep_plot.hpp"
#include "results/results_file.hpp"

#include <csignal>

namespace warpbench::test {
namespace {

class CliSweep : public CliSandbox<> {
protected:
    /// The stand-in driver does what the names of the instances say.
    CliSweep() {
        write(
            "k.cu",
            "template <class How> __global__ void adds(const float* in, float* out, int n) { *out = in[n] * SCALE; }\n"
            "struct plainly; struct partly; struct slowly; struct wrongly_quickly; struct faults; struct hangs;\n"
            "template __global__ void adds<plainly>(const float*, float*, int);\n");
        write("k.warpbench.toml", project);
    }  // namespace

    json sweep(std::vector<std::string> arguments, int status = 0) const {
        arguments.insert(arguments.begin(), {"sweep", "k.cu"});
        return cli_json(std::move(arguments), status).at("points");
    }
    const std::string project = R"toml(# mine
[params]
N = 8
[config.default]
defines = { SCALE = 2 }
[launch.l]
kernel = "adds"
grid = "cdiv(N, block_size)"
block = 32
args = [{ buffer = "f32", count = "N", fill = "ramp" }, { buffer = "f32", count = "N", output = true }, { i32 = "N" }]
)toml";
};

TEST_F(CliSweep, EveryTargetHasNvccsOwnFigures) {
    const fs::path source = source_path("tests/fixtures/kernels/toolkit_spills.cu");
    const json points = cli_json({"sweep", source, "--arch", "all", "--flags=-maxrregcount=40"}).at("points");
    const auto listed = must(run_command({toolkit().nvcc.path, {"--list-gpu-code"}})).output;
    ASSERT_EQ(points.size(), split_lines(listed).size());
    for (const json& point : points) {
        const std::string arch = point["arch"];
        EXPECT_THAT(listed, HasSubstr(arch + '\n'));
        const auto said = must(run_command({toolkit().nvcc.path,
                                            {"-cubin", "-arch=" + arch, "-maxrregcount=40", "-Xptxas=-v", "-o",
                                             work / "k.cubin", source}}))
                              .errors;
        const json& kernel = point["kernels"][0];
        EXPECT_THAT(said, HasSubstr(fmt::format("Used {} registers", kernel["registers"].dump()))) << arch;
        EXPECT_THAT(said, HasSubstr(fmt::format(" {} bytes spill stores, {} bytes spill loads",
                                                kernel["spill_store_bytes"].dump(), kernel["spill_load_bytes"].dump())))
            << arch;
    }
}

TEST_F(CliSweep, APointThatFailsKeepsItsReasonAndSpoilsNoOther) {
    const json points = sweep({"--toolkit", "12.4,13.0", "--arch", "70", "--define", "SCALE=3,oops"});
    EXPECT_EQ(column(points, "/status"), (json{"ok", "compile_error", "unsupported", "unsupported"}));
    EXPECT_EQ(column(points, "/defines/SCALE"), (json{"3", "oops", "3", "oops"}));
    EXPECT_THAT(points[1]["reason"].get<std::string>(), testing::ContainsRegex("k.cu:1: .*oops"));
    EXPECT_EQ(points[0]["toolkit"], "12.4");
}

TEST_F(CliSweep, ACapReplacesThatOfTheFlags) {
    const json points =
        cli_json({"sweep", source_path("kernels/spills.cu"), "--flags=-maxrregcount=40", "--maxrregcount", "32,none"})
            .at("points");
    EXPECT_EQ(column(points, "/maxrregcount"), (json{32, nullptr}));
    EXPECT_EQ(column(points, "/kernels/0/registers"), (json{32, 96}));
    EXPECT_EQ(column(points, "/kernels/0/occupancy_share"), (json{1.0, 0.3125}));
}

TEST_F(CliSweep, TargetsAreNativeDriverCompiledOrALabelledGap) {
    use_fake_gpu();
    const json points = sweep({"--arch", "80,90,100", "--run"});
    EXPECT_EQ(column(points, "/status"), (json{"ok", "ok", "cannot_run"}));
    EXPECT_EQ(column(points, "/measurements/0/loaded_as"), (json{"ptx_jit", "cubin", nullptr}));
    EXPECT_EQ(points[0]["measurements"][0]["registers"], 77) << "those that ran";
    EXPECT_EQ(points[2]["kernels"].size(), 1);
    EXPECT_THAT(cli({"sweep", "k.cu", "--arch", "80,90", "--run"}).output,
                HasSubstr("sm_80 and sm_90 take the same time because the same code ran"));
}

TEST_F(CliSweep, InstancesBlocksParametersAndGpusAreAxes) {
    use_fake_gpu();
    set_variable("FAKE_CUDA_GPUS", "2");
    const json kernels =
        sweep({"--run", "--kernel", "adds<plainly>,adds<faults>,adds<wrongly_quickly>,adds<slowly>,adds<nothing>"});
    EXPECT_EQ(column(kernels, "/status"), (json{"ok", "kernel_fault", "ok", "ok", "compile_error"}));
    EXPECT_EQ(column(kernels, "/measurements/0/differs_from"), (json{"", nullptr, "adds<plainly>", "", nullptr}));
    const json shapes = sweep({"--run", "--gpu", "0,1", "--block", "8x2", "--param", "N=16,1 << 6"});
    EXPECT_EQ(column(shapes, "/measurements/0/gpu/name"), (json{"FAKE", "FAKE", "FAKE1", "FAKE1"}));
    EXPECT_EQ(shapes[1]["measurements"][0]["shape"], "grid 4, block 8x2, N=64 SCALE=2");
}

TEST_F(CliSweep, APointThatSkipsWorkIsNoMeasureForTheOthers) {
    use_fake_gpu();
    const json points = sweep({"--run", "--kernel", "adds<partly>,adds<plainly>"});
    EXPECT_EQ(column(points, "/measurements/0/unwritten"), (json{3, nullptr}));
    EXPECT_EQ(points[1]["measurements"][0]["differs_from"], "");
}

TEST_F(CliSweep, APointWhoseOutputsCannotBeComparedIsUncheckedAndNeverTheFastest) {
    use_fake_gpu();
    write("k.warpbench.toml", replace_all(project, "\"N\"", "\"block_size\""));
    const json points =
        sweep({"--run", "--kernel", "adds<plainly>,adds<wrongly_quickly>", "--block", "32,64", "-o", "r.json"});
    const json reasons = column(points, "/measurements/0/unchecked");
    ASSERT_EQ(reasons.size(), 4);
    EXPECT_EQ(reasons[0], nullptr);
    EXPECT_THAT(reasons[1].dump(), HasSubstr("with block 32 as A, the results cannot be compared"));
    EXPECT_EQ(column(points, "/measurements/0/differs_from"), (json{"", "", "adds<plainly>", ""}));

    const std::string text = cli({"results", "r.json", "-o", "r.csv"}).output;
    EXPECT_THAT(text, testing::ContainsRegex("unchecked: with block 32 as A.*Some points ... are unchecked"));
    EXPECT_THAT(must(read_file(work / "r.csv")), HasSubstr("unchecked: with block 32 as A"));

    const SweepResults stored = must(load_results(work / "r.json"));
    const SweepTable table(stored);
    const SweepRow& first = table.rows.front();
    const SweepRow& last = table.rows.back();
    EXPECT_LT(figure_of(last, SweepFigure::time), figure_of(first, SweepFigure::time));
    EXPECT_EQ(fastest(std::array{&first, &last}), &first);
    EXPECT_EQ(doubt_mark(last), unchecked_mark);
}

TEST_F(CliSweep, WhenNothingBuildsItFailsAndLeavesTheFileAlone) {
    const fs::path file = copy("tests/fixtures/formats/results.v1.json");
    const std::string earlier = must(read_file(file));
    sweep({"--define", "SCALE=oops,worse", "-o", file}, 1);
    EXPECT_EQ(must(read_file(file)), earlier);
}

TEST_F(CliSweep, WithNoGpuThereAreStillTheStaticFigures) {
    const json points = sweep({"--arch", "80,90", "--run"}, 3);
    EXPECT_EQ(column(points, "/status"), (json{"missing_gpu", "missing_gpu"}));
    EXPECT_GT(points[1]["kernels"][0]["registers"], 0);
}

TEST_F(CliSweep, AKilledSweepHasLostNoFinishedPoint) {
    use_fake_gpu();
    auto running = must(ChildProcess::start(cli_command(
        work, {"sweep", "k.cu", "--run", "--kernel", "adds<plainly>,adds<slowly>,adds<hangs>", "-o", "r.json"})));
    ASSERT_TRUE(eventually([this] { return fake_gpu_launches("hangs") > 0; }));
    running.finish();
    const SweepResults kept = must(load_results(work / "r.json"));
    EXPECT_EQ(kept.points.size(), 2);
    EXPECT_THAT(cli({"results", "r.json"}).output, HasSubstr("The sweep was interrupted"));
}

TEST_F(CliSweep, MistakesAndLargeSweepsAreRefusedBeforeAnyBuild) {
    const auto refusal = [this](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"sweep", "k.cu"});
        return cli_error(std::move(arguments), 2);
    };
    const std::string twenty = "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20";
    EXPECT_THAT(refusal({"--arch", "all", "--define", "SCALE=" + twenty}),
                HasSubstr("240 points, which is more than 200; add --yes"));
    EXPECT_THAT(refusal({"--arch", "all", "--define", "SCALE=" + twenty, "--block", twenty, "--yes"}),
                HasSubstr("4800 points, and the limit is 2000"));
    EXPECT_THAT(refusal({"--arch", "80,,90"}), HasSubstr("Target: '' is not a target"));
    EXPECT_THAT(refusal({"--maxrregcount", "300"}), HasSubstr("is not a register cap"));
    EXPECT_THAT(refusal({"--param", "M=1,2"}), HasSubstr("M=1 sets nothing"));
    EXPECT_THAT(refusal({}), HasSubstr("say what to sweep over"));
    write("k.warpbench.toml", project + "[sweep.s]\nflags = ['', '-ccbin ./mine']\n");
    EXPECT_THAT(refusal({}), HasSubstr("untrusted"));
}

TEST_F(CliSweep, ASweepIsSavedAndRunByItsName) {
    sweep({"--toolkit", "13.0", "--define", "SCALE=1,2", "--flag-set=", "--flag-set=-G -lineinfo", "--save", "both"});
    EXPECT_EQ(must(read_file(work / "k.warpbench.toml")),
              project +
                  "\n[sweep.both]\ntoolkit = [\"13.0\"]\nflags = [\"\", \"-G -lineinfo\"]\ndefine = { SCALE = [1, "
                  "2] }\n");
    EXPECT_EQ(column(sweep({"--sweep", "both", "--define", "SCALE=5"}), "/flags"),
              (json{"-DSCALE=5", "-G -lineinfo -DSCALE=5"}));
    EXPECT_EQ(sweep({}).size(), 4);
    sweep({"--arch", "90", "--flags=-G", "--save", "debug"});
    EXPECT_EQ(sweep({"--sweep", "debug"})[0]["flags"], "-G");
}

TEST_F(CliSweep, TextInACsvStaysText) {
    sweep({"--flag-set=-G", "--define", "SCALE=1/2,=1+1,SEP2,007,8", "-o", "r.csv"});
    const std::string csv = must(read_file(work / "r.csv"));
    for (const char* cell : {R"("CUDA 13.0")", R"("'-G")", R"("'1/2")", R"("'=1+1")", R"("'SEP2")", R"("'007")", ",8,"})
        EXPECT_THAT(csv, HasSubstr(cell));
}

TEST_F(CliSweep, ResultsMergeButNeverAcrossSourcesOrLaunchesInSilence) {
    use_fake_gpu();
    set_variable("FAKE_CUDA_GPUS", "2");
    const auto record = [this](const char* file, const char* gpu) {
        sweep({"--arch", "90", "--run", "--gpu", gpu, "-o", file});
    };
    record("a.json", "0");
    record("b.json", "1");
    EXPECT_EQ(cli_json({"results", "a.json", "b.json", "a.json"})["points"].size(), 2);
    EXPECT_THAT(cli({"results", "a.json", "b.json"}).output,
                testing::AllOf(HasSubstr("Recorded on FAKE (20"), Not(HasSubstr("different sources"))));
    write("k.warpbench.toml", replace_all(project, "N = 8", "N = 9"));
    record("c.json", "0");
    EXPECT_THAT(cli({"results", "a.json", "c.json"}).output,
                testing::ContainsRegex("launch 1.*launch 2.*different sources, flags or launches"));
    sweep({"--arch", "90", "-o", "e.json"});
    write("k.warpbench.toml", replace_all(project, "SCALE = 2", "SCALE = 3"));
    record("f.json", "0");
    EXPECT_THAT(cli({"results", "a.json", "f.json"}).output, testing::ContainsRegex("-DSCALE=2.*-DSCALE=3"));
    write("k.warpbench.toml", replace_all(project, "block = 32", "block = 64"));
    sweep({"--arch", "90", "-o", "g.json"});
    EXPECT_THAT(cli({"results", "e.json", "g.json"}).output, testing::ContainsRegex("launch 1.*launch 2"));
    write("k.cu", must(read_file(work / "k.cu")) + "// edited\n");
    record("d.json", "0");
    EXPECT_THAT(cli({"results", "c.json", "d.json"}).output, testing::ContainsRegex("source 1.*source 2"));
}

TEST_F(CliSweep, ARepeatedDefineAddsItsValues) {
    write("plain.cu", "__global__ void k(int* out) { *out = K; }\n");
    EXPECT_EQ(cli_json({"sweep", "plain.cu", "--define", "K=4", "--define", "K=8"})["points"].size(), 2);
}

}  // namespace
}  // namespace warpbench::test
