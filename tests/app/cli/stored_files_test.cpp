#include "app/cli/cli.hpp"
#include "project/project.hpp"
#include "support/text.hpp"
#include "user/settings.hpp"

#include <thread>

namespace warpbench::test {
namespace {

using testing::UnorderedElementsAre;

class CliStoredFiles : public CliSandbox<> {
protected:
    using Arguments = std::vector<std::string>;

    CliStoredFiles() { write("k.cu", kernel_sharing(64)); }

    /// Every source has a kernel of the same name, and only its shared memory tells them apart.
    static std::string kernel_sharing(int bytes) {
        return fmt::format(
            "__global__ void k(char* v) {{ __shared__ char s[{}]; s[v[0]] = 1; __syncthreads(); *v = s[v[1]]; }}\n",
            bytes);
    }

    /// Runs each command in a process of its own, all at once. Each must succeed.
    void run_together(const std::vector<Arguments>& commands) const {
        std::vector<std::jthread> threads;
        threads.reserve(commands.size());
        for (const Arguments& arguments : commands) {
            threads.emplace_back([this, arguments] {
                const CommandResult result = cli(arguments);
                EXPECT_TRUE(result.ok()) << result.describe();
            });
        }
    }

    static Arguments saving(const std::string& source, const std::string& arch,
                            const std::string& baseline = "b.json") {
        return {"check", source, "--arch", arch, "--save-baseline", baseline};
    }
    std::string bytes_in(const fs::path& name) const { return must(read_file(work / name)); }
    json json_in(const fs::path& name) const { return json::parse(bytes_in(name)); }
    static std::string format_sample(const std::string& name) {
        return must(read_file(source_path("tests/fixtures/formats") / name));
    }

    static Arguments joined(Arguments first, const Arguments& more) {
        first.insert(first.end(), more.begin(), more.end());
        return first;
    }

    /// Writes a source whose shared memory is TILE bytes, and a database with an entry for each of these flags.
    void write_entries(const fs::path& folder, const Arguments& flags) const {
        write(folder / "k.cu", replace_all(kernel_sharing(64), "64", "TILE"));
        json entries = json::array();
        for (const std::string& each : flags) {
            entries.push_back(
                {{"directory", work / folder}, {"file", "k.cu"}, {"command", "nvcc -arch=sm_90 -c k.cu " + each}});
        }
        write(folder / "compile_commands.json", entries.dump());
    }

    /// Each point of a baseline as "source target shared".
    Arguments points_in(const fs::path& name) const {
        const json baseline = json_in(name);
        Arguments points;
        for (const json& point : baseline["points"]) {
            points.push_back(fmt::format("{} {} {}", point.value("source", "-"), point.value("arch", ""),
                                         point["kernels"][0].value("static_shared_bytes", 0)));
        }
        return points;
    }
};

TEST_F(CliStoredFiles, BaselinesSavedAtOnceAreAllKept) {
    std::vector<Arguments> commands;
    Arguments expected;
    for (int i = 0; i < 4; ++i) {
        const std::string source = fmt::format("{}/kernel.cu", i);
        write(source, kernel_sharing(64 << i));
        for (const char* arch : {"sm_80", "sm_90"}) {
            commands.push_back(saving(source, arch, "ci/b.json"));
            expected.push_back(fmt::format("../{} {} {}", source, arch, 64 << i));
        }
    }
    must(make_folder(work / "ci"));
    run_together(commands);
    EXPECT_THAT(points_in("ci/b.json"), testing::UnorderedElementsAreArray(expected));
    EXPECT_THAT(list_folder(work / "ci"), ElementsAre(work / "ci/b.json"));
}

TEST_F(CliStoredFiles, SweepsLaunchesAndInstancesSavedAtOnceAreAllKept) {
    write("k.cu", kernel_sharing(64) + "template <int N> __global__ void fill(int* v, int n) { v[n] = N; }\n");
    cli_json({"build", "k.cu", "--arch", "90"});
    std::vector<Arguments> commands;
    for (int i = 0; i < 10; ++i) {
        commands.push_back({"sweep", "k.cu", "--arch", "90", "--save", fmt::format("s{}", i)});
        // These launches would all be given one name, if each were guessed from the file as it was at the start.
        if (i < 3) commands.push_back({"launch", "k.cu", "--kernel", fmt::format("fill<{}>", i), "--save"});
    }
    run_together(commands);
    const Project project = must(load_project(work / "k.warpbench.toml"));
    EXPECT_EQ(project.sweeps.size(), 10);
    EXPECT_EQ(project.launches.size(), 3);
    EXPECT_THAT(project.instances, UnorderedElementsAre("fill<0>", "fill<1>", "fill<2>"));
    EXPECT_THAT(list_folder(work), ElementsAre(work / "k.cu", work / "k.warpbench.toml"));
}

TEST_F(CliStoredFiles, ConnectionsAndMergesMadeAtOnceAreAllKept) {
    json results = json::parse(format_sample("results.v1.json"));
    results["points"] = json::array({results["points"][0]});
    write("all.json", results.dump());
    std::vector<Arguments> commands;
    for (int i = 0; i < 16; ++i) {
        results["points"][0]["gpu_name"] = fmt::format("GPU {}", i);
        commands.push_back({"results", "all.json", write(fmt::format("{}.json", i), results.dump()), "-o", "all.json"});
        commands.push_back({"gpus", "add", fmt::format("box{}", i), "--", "env"});
    }
    run_together(commands);
    EXPECT_EQ(json_in("all.json")["points"].size(), 17);
    EXPECT_EQ(must(load_settings()).gpu_connections.size(), 16);
}

TEST_F(CliStoredFiles, ResultsThatAreTooLargeTogetherAreRefusedUnread) {
    Arguments arguments{"results"};
    for (const char* name : {"a.json", "b.json", "c.json", "d.json", "e.json"}) {
        fs::resize_file(write(name, ""), 250 * mebibyte);
        arguments.emplace_back(name);
    }
    EXPECT_THAT(cli_error(arguments, 2), HasSubstr("these 5 files together are larger than the limit of 1 GiB"));
}

TEST_F(CliStoredFiles, AFileThatCannotBeKeptWholeIsRefusedBeforeAnyRun) {
    use_fake_gpu();
    write("k.warpbench.toml", "[launch.l]\nkernel = 'k'\ngrid = 1\nblock = 1\nargs = [{ buffer = 'i8', count = 8 }]\n");
    const std::string project = bytes_in("k.warpbench.toml");
    const std::string profiles = format_sample("profiles.v1.json");
    const std::string newer = replace_all(profiles, "\"version\": 1", "\"version\": 2");
    struct Case {
        std::string name;
        std::string bytes;
        std::string cause;
    };
    const std::vector<Case> cases{
        {"newer.json", newer, "use a newer Warpbench"},
        {"wide.json", must(encode_text(newer, Encoding::utf16_be)), "use a newer Warpbench"},
        {"unmarked.json", must(encode_text(profiles, Encoding::utf16_le)).substr(2), "UTF-16 with no byte order mark"},
        {"cut.json", profiles.substr(0, 900), "cut short"},
        {"profile.json", replace_all(profiles, "\"blocks\": 32", "\"blocks\": -1"), "damaged at profile 1"},
        {"points.json", replace_all(profiles, "\"points\": []", "\"points\": {}"), "'points' must be a list"},
        {"twice.json", replace_all(profiles, "\"points\": []", R"("points": [], "profiles": [])"), "'profiles' twice"},
        {"compile_commands.json", "[]", "not a Warpbench results file"},
        {"baseline.json", format_sample("baseline.v1.json"), "holds the baseline of a check"},
        {"mine.csv", "1,2,3\n", "not a sweep's table"},
        {"stored.csv", profiles, "not a sweep's table"},
    };
    const fs::path input = source_path("tests/fixtures/formats/results.v1.json");
    for (const auto& [name, bytes, cause] : cases) {
        write(name, bytes);
        EXPECT_THAT(cli_error({"sweep", "k.cu", "--arch", "90", "--run", "--save", "s", "-o", name}, 2),
                    HasSubstr(cause));
        EXPECT_THAT(cli_error({"results", input, "-o", name}, 2), HasSubstr(cause));
        EXPECT_EQ(bytes_in(name), bytes) << name;
    }
    EXPECT_THAT(cli_error({"sweep", "k.cu", "--arch", "90", "--run", "-o", "no/r.json"}, 2),
                HasSubstr("no/r.json does not exist"));
    EXPECT_EQ(fake_gpu_launches(), 0);
    EXPECT_EQ(bytes_in("k.warpbench.toml"), project);
}

TEST_F(CliStoredFiles, ANewSweepKeepsProfilesAndLaterFieldsInAnyEncoding) {
    json stored = json::parse(format_sample("profiles.v1.json"));
    stored["later"] = "\u00E9";
    stored["l2"] = "warm";
    stored["profiles"][0]["summary"]["later"] = 1;
    const fs::path input = source_path("tests/fixtures/formats/baseline.v1.json");
    for (const Encoding encoding : {Encoding::utf8, Encoding::utf8_bom, Encoding::utf16_le, Encoding::utf16_be}) {
        for (const Arguments& command : {Arguments{"sweep", "k.cu", "--arch", "80,90", "-o", "r.json"},
                                         Arguments{"results", input, "-o", "r.json"}}) {
            write("r.json", must(encode_text(stored.dump(), encoding)));
            cli_json(command);
            const json now = json_in("r.json");
            EXPECT_EQ(now["points"].size(), 2);
            EXPECT_EQ(now["profiles"], stored["profiles"]);
            EXPECT_EQ(now["later"], stored["later"]);
            EXPECT_FALSE(now.contains("l2")) << "it was the earlier sweep's";
        }
    }
}

TEST_F(CliStoredFiles, ASweepIsReplacedOnlyByAnotherAndNotInSilence) {
    const Arguments sweep{"sweep", "k.cu", "--arch", "80,90", "--save", "baseline", "-o", "r.json"};
    EXPECT_THAT(cli(sweep).errors, Not(HasSubstr("replaces")));
    EXPECT_THAT(cli(sweep).errors, HasSubstr("this replaces 2 points in r.json"));
    cli_json({"results", source_path("tests/fixtures/formats/profiles.v1.json"), "-o", "r.json"});
    EXPECT_EQ(json_in("r.json")["points"].size(), 2);
    EXPECT_EQ(json_in("r.json")["profiles"].size(), 1);
    for (int i = 0; i < 2; ++i) cli_json({"results", "r.json", "-o", "r.csv"});

    cli_json(saving("k.cu", "90", "r.json"));
    EXPECT_EQ(json_in("r.json")["profiles"].size(), 1);
    EXPECT_THAT(cli_error(sweep, 2), HasSubstr("holds the baseline of a check"));
}

TEST_F(CliStoredFiles, EmittedCodeReplacesNoStoredFileAndNoInput) {
    write("b.json", format_sample("baseline.v1.json"));
    write("other.warpbench.toml", "version = 1\n");
    write("compile_commands.json",
          json::array({{{"directory", work}, {"file", "k.cu"}, {"command", "nvcc -c k.cu"}}}).dump());
    cli_json({"gpus", "add", "box", "--", "env"});
    for (const fs::path& file :
         {work / "b.json", work / "other.warpbench.toml", work / "compile_commands.json", settings_path()}) {
        const std::string before = bytes_in(file);
        EXPECT_THAT(cli_error({"build", "k.cu", "--emit", "ptx", "-o", file}, 2), HasSubstr("overwrit"));
        EXPECT_EQ(bytes_in(file), before);
    }
}

TEST_F(CliStoredFiles, EachSourceIsHeldAgainstItsOwnPointsInEveryCheckout) {
    write("one/x/kernel.cu", kernel_sharing(64));
    write("one/y/kernel.cu", kernel_sharing(256));
    cli_json(saving("one/x/kernel.cu", "80", "one/b.json"));
    cli_json(saving("one/y/kernel.cu", "90", "one/b.json"));
    EXPECT_THAT(points_in("one/b.json"), ElementsAre("x/kernel.cu sm_80 64", "y/kernel.cu sm_90 256"));
    fs::copy(work / "one", work / "two", fs::copy_options::recursive);
    fs::copy(work / "one/b.json", work / "moved.json");
    write("two/x/kernel.cu", kernel_sharing(128));
    write("two/y/kernel.warpbench.toml", "");
    write("one/z/kernel.cu", kernel_sharing(64));
    for (const std::string baseline : {"two/b.json", "one/b.json", "moved.json"}) {
        SCOPED_TRACE(baseline);
        const json worse = cli_json({"check", "two/x/kernel.cu", "--baseline", baseline}, 1);
        EXPECT_THAT(worse["targets"], ElementsAre("sm_80"));
        EXPECT_THAT(worse["failures"].at(0).value("message", ""), HasSubstr("up from 64 B"));
        const json same = cli_json({"check", "two/y/kernel.warpbench.toml", "--baseline", baseline});
        EXPECT_THAT(same["targets"], ElementsAre("sm_90"));
        EXPECT_EQ(contains(same["notes"].dump(), "saved for y/kernel.cu"), baseline != "two/b.json");
        EXPECT_THAT(cli_error({"check", "one/z/kernel.cu", "--baseline", baseline}, 2),
                    HasSubstr("only of x/kernel.cu and y/kernel.cu"));
    }
    cli_json(saving("two/x/kernel.cu", "80", "two/b.json"));
    EXPECT_THAT(points_in("two/b.json"), ElementsAre("x/kernel.cu sm_80 128", "y/kernel.cu sm_90 256"));
}

TEST_F(CliStoredFiles, ANamesakeInAnotherFolderIsNotTakenForASavedSource) {
    write("other.cu", kernel_sharing(64));
    write("sub/k.cu", kernel_sharing(64));
    cli_json(saving("k.cu", "90"));
    cli_json(saving("other.cu", "90"));
    EXPECT_THAT(cli_error({"check", "sub/k.cu", "--baseline", "b.json"}, 2), HasSubstr("no kernels of sub/k.cu"));
}

TEST_F(CliStoredFiles, ABaselineOutsideGitCheckoutsNamesSourcesFromTheirTop) {
    for (const auto& [checkout, bytes] : {std::pair{"one", 64}, {"two", 128}}) {
        write(fs::path(checkout) / ".git", "");
        write(fs::path(checkout) / "module/.git", "");
        cli_json(saving(write(fs::path(checkout) / "module/k.cu", kernel_sharing(bytes)), "90"));
        EXPECT_THAT(points_in("b.json"), ElementsAre(fmt::format("module/k.cu sm_90 {}", bytes)));
    }
}

TEST_F(CliStoredFiles, AnOldBaselineGrowsAndKeepsItsPointsWhole) {
    json old = json::parse(format_sample("baseline.v1.json"));
    old["later"] = 1;
    old["points"][0]["later"] = 2;
    old["points"][0]["kernels"][0]["later"] = 3;
    write("b.json", old.dump());
    write("src/sample.cu", format_sample("sample.cu"));
    write("namesake/sample.cu", kernel_sharing(64));
    cli_json(saving("namesake/sample.cu", "80"));
    EXPECT_THAT(points_in("b.json"), ElementsAre("- sm_80 1024", "- sm_90 1024", "namesake/sample.cu sm_80 64"));
    EXPECT_EQ(
        cli_json({"check", "src/sample.cu", "--define", "TILE=512", "--baseline", "b.json"}, 1)["failures"].size(), 2);

    cli_json({"check", "src/sample.cu", "--arch", "90", "--define", "TILE=512", "--save-baseline", "b.json"});
    EXPECT_THAT(points_in("b.json"),
                ElementsAre("src/sample.cu sm_80 1024", "src/sample.cu sm_90 2048", "namesake/sample.cu sm_80 64"));
    old["points"][0]["source"] = "src/sample.cu";
    EXPECT_EQ(json_in("b.json")["points"][0], old["points"][0]);
    EXPECT_EQ(json_in("b.json")["later"], 1);
}

TEST_F(CliStoredFiles, SavingAfterAMoveKeepsTheOtherTargetsInSight) {
    cli_json(saving("k.cu", "80,90"));
    json saved = json_in("b.json");
    saved["points"][0]["later"] = 1;
    write("ci/b.json", saved.dump());
    cli_json(joined(saving("k.cu", "90", "ci/b.json"), {"--baseline", "ci/b.json"}));
    EXPECT_THAT(points_in("ci/b.json"), ElementsAre("../k.cu sm_80 64", "../k.cu sm_90 64"));

    fs::rename(work / "k.cu", work / "renamed.cu");
    EXPECT_THAT(cli(joined(saving("renamed.cu", "90", "ci/b.json"), {"--kernel", "k"})).errors,
                HasSubstr("figures for ../k.cu now belong to ../renamed.cu"));
    EXPECT_THAT(cli_json({"check", "renamed.cu", "--baseline", "ci/b.json", "--strict"})["targets"],
                ElementsAre("sm_80", "sm_90"));
    EXPECT_EQ(json_in("ci/b.json")["points"][0]["later"], 1);
}

TEST_F(CliStoredFiles, SourcesOfOneBaselineFollowTheirFolderOneByOne) {
    for (const std::string name : {"old/a.cu", "old/b.cu"}) cli_json(saving(write(name, kernel_sharing(64)), "80"));
    fs::rename(work / "old", work / "new");
    for (const std::string name : {"new/a.cu", "new/b.cu"}) cli_json(saving(name, "90"));
    EXPECT_THAT(points_in("b.json"),
                ElementsAre("new/a.cu sm_80 64", "new/b.cu sm_80 64", "new/a.cu sm_90 64", "new/b.cu sm_90 64"));
}

TEST_F(CliStoredFiles, ASecondSourceTakesNoPointsOfTheFirstInAMovedBaseline) {
    cli_json(saving("k.cu", "90"));
    write("sub/k.cu", kernel_sharing(128));
    write("ci/b.json", bytes_in("b.json"));
    EXPECT_THAT(cli(saving("sub/k.cu", "90", "ci/b.json")).errors, HasSubstr("as a new source, separate from k.cu"));
    EXPECT_THAT(points_in("ci/b.json"), ElementsAre("k.cu sm_90 64", "../sub/k.cu sm_90 128"));

    fs::remove(work / "k.cu");
    cli_json(saving(write("unrelated.cu", "__global__ void unrelated() {}\n"), "90"));
    EXPECT_THAT(points_in("b.json"), ElementsAre("k.cu sm_90 64", "unrelated.cu sm_90 0"));
    EXPECT_THAT(cli_error(joined(saving(write("n.cu", kernel_sharing(64)), "90"), {"--baseline", "b.json"}), 2),
                HasSubstr("with --save-baseline and without --baseline"));
}

TEST_F(CliStoredFiles, ANewKernelSavedAloneJoinsThoseOfAnOldBaseline) {
    write("b.json", format_sample("baseline.v1.json"));
    write("sample.cu", format_sample("sample.cu") + "__global__ void added() {}\n");
    // The baseline has an occupancy, which can be checked only with the block size of this file's launch.
    write("sample.warpbench.toml", format_sample("sample.warpbench.toml"));
    cli_json(joined(saving("sample.cu", "90"), {"--kernel", "added"}));
    EXPECT_THAT(points_in("b.json"), ElementsAre("sample.cu sm_80 1024", "sample.cu sm_90 1024"));
    EXPECT_EQ(cli_json({"check", "sample.cu", "--arch", "90", "--baseline", "b.json"})["unchecked"]["kernels"], 0);
}

TEST_F(CliStoredFiles, EachDatabaseEntryIsHeldToItsOwnPoint) {
    const auto of_entry = [](const std::string& folder, int entry, const std::string& option) {
        return Arguments{"check", folder + "/k.cu",   "--database-entry", std::to_string(entry),
                         option,  folder + "/b.json", "--strict"};
    };
    const auto limit_broken_by = [&](int entry) {
        return cli_json(of_entry("two", entry, "--baseline"), 1)["failures"].at(0).value("limit", 0);
    };
    write_entries("one", {"-DTILE=64 -I../small", "-DTILE=8192 -I../large"});
    cli_json(of_entry("one", 1, "--save-baseline"));
    EXPECT_THAT(cli_error(of_entry("one", 2, "--baseline"), 2), HasSubstr("no kernels of database entry 2"));
    cli_json(of_entry("one", 2, "--save-baseline"));
    EXPECT_THAT(points_in("one/b.json"), ElementsAre("k.cu sm_90 64", "k.cu sm_90 8192"));

    // In another checkout, the entries have new values, and then also another order.
    write("two/b.json", bytes_in("one/b.json"));
    write_entries("two", {"-DTILE=128", "-DTILE=16384"});
    EXPECT_EQ(limit_broken_by(1), 64);
    EXPECT_EQ(limit_broken_by(2), 8192);
    write_entries("two", {"-DTILE=16384 -Iinclude/large", "-DTILE=128 -Iinclude/small"});
    EXPECT_EQ(limit_broken_by(1), 8192);
    cli_json(of_entry("two", 2, "--save-baseline"));
    EXPECT_THAT(points_in("two/b.json"), ElementsAre("k.cu sm_90 128", "k.cu sm_90 8192"));
}

TEST_F(CliStoredFiles, ThePointOfAGoneEntryIsCountedUntilASaveDropsIt) {
    write("b.json", format_sample("baseline-entries.v1.json"));
    write_entries(".", {"-DTILE=8192"});
    EXPECT_THAT(cli_error({"check", "k.cu", "--baseline", "b.json", "--strict"}, 1),
                HasSubstr("a compile database entry for sm_90 that no longer exists"));
    fs::remove(work / "compile_commands.json");
    cli_json(joined(saving("k.cu", "90"), {"--define", "TILE=64"}));
    EXPECT_EQ(points_in("b.json").size(), 2);

    write_entries(".", {"-DTILE=8192"});
    EXPECT_THAT(cli(saving("k.cu", "90")).errors, HasSubstr("no longer has the figures"));
    EXPECT_THAT(points_in("b.json"), ElementsAre("k.cu sm_90 8192"));
}

TEST_F(CliStoredFiles, AMergeTakesNothingFromABaseline) {
    cli_json(saving("k.cu", "90"));
    cli_json(saving(write("j.cu", kernel_sharing(64)), "90", "j.json"));
    cli_json({"sweep", "k.cu", "--arch", "90", "--maxrregcount", "32", "-o", "sweep.json"});
    write("old.json", format_sample("baseline.v1.json"));
    const std::string saved = bytes_in("b.json");
    EXPECT_THAT(cli_error({"results", "j.json", "-o", "b.json"}, 2), HasSubstr("would lose kernels of k.cu"));
    EXPECT_THAT(cli_error({"results", "j.json", "-o", "old.json"}, 2), HasSubstr("would lose kernels of sample.cu"));
    EXPECT_THAT(cli_error({"results", "b.json", "sweep.json", "-o", "b.json"}, 2),
                HasSubstr("sweep.json is not a baseline"));
    EXPECT_EQ(bytes_in("b.json"), saved);

    for (int i = 0; i < 2; ++i) cli_json({"results", "j.json", "b.json", "-o", "all.json"});
    cli_json({"results", "all.json", "old.json", "-o", "old.json"});
    EXPECT_THAT(points_in("old.json"),
                ElementsAre("j.cu sm_90 64", "k.cu sm_90 64", "sample.cu sm_80 1024", "sample.cu sm_90 1024"));
}

TEST_F(CliStoredFiles, ABaselineOfSeveralSourcesStillOpens) {
    const fs::path formats = source_path("tests/fixtures/formats");
    const json report = cli_json(
        {"check", formats / "sample.cu", "--define", "TILE=8192", "--baseline", formats / "baseline-sources.v1.json"},
        1);
    EXPECT_THAT(report["targets"], ElementsAre("sm_90"));
    EXPECT_THAT(report["failures"].at(0).value("message", ""), HasSubstr("up from 1 KiB"));
}

TEST_F(CliStoredFiles, SettingsRefuseANameThatTheyWouldChange) {
    EXPECT_THAT(cli_error({"gpus", "add", "box", "--", "env", "A=caf\xE9"}, 2), HasSubstr("not UTF-8"));
    EXPECT_FALSE(is_file(settings_path()));
}

TEST_F(CliStoredFiles, APipeIsReadOrGetsItsRemedy) {
    write("a.log", "ptxas info : Compiling entry function 'k' for 'sm_90'\nptxas info : Used 12 registers\n");
    cli_json(saving("k.cu", "90"));
    const auto in_bash = [this](const std::string& line) {
        const CommandResult result =
            must(run_command({"/bin/bash", {"-c", line, program_folder() / "warpbench-cli"}, work},
                             {.deadline = Clock::now() + std::chrono::minutes(5)}));
        return result.output + result.errors;
    };
    EXPECT_THAT(in_bash(R"("$0" log <(sleep 0.1; cat a.log) <(sed s/12/40/ a.log))"), HasSubstr("12 to 40"));
    EXPECT_THAT(in_bash(R"(cat a.log | "$0" log /dev/stdin)"), testing::ContainsRegex("sm_90 +12"));
    EXPECT_THAT(in_bash(R"(mkfifo p; cat a.log > p & "$0" log p)"), testing::ContainsRegex("sm_90 +12"));
    EXPECT_THAT(in_bash(R"("$0" log <(yes))"), HasSubstr("larger than the limit of 64 MiB"));
    EXPECT_THAT(in_bash(R"("$0" results <(cat b.json))"), HasSubstr("k.cu: "));
    EXPECT_THAT(in_bash(R"("$0" check k.cu --baseline <(sed 's/_bytes": 64/_bytes": 8/' b.json))"),
                HasSubstr("up from 8 B"));
    EXPECT_THAT(in_bash(R"("$0" build <(cat k.cu))"), HasSubstr("Save its content to a file"));
}

}  // namespace
}  // namespace warpbench::test
