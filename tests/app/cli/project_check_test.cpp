#include "app/cli/project_sandbox.hpp"

namespace warpbench::test {
namespace {

class CliProjectCheck : public ProjectSandbox {
protected:
    void write_project(const fs::path& top = "") const {
        write(top / "include/size.h", "#define SIZE 64\n");
        write(top / "src/stage.cu", "#include \"size.h\"\n" + staging_kernel("stage", "SIZE"));
        write(top / "src/local.cu", "namespace {\n" + small_kernel("local") +
                                        "}\nvoid* use() { return (void*)local; }\n" + small_kernel("also"));
        const std::string flags = fmt::format("-DNDEBUG -I{}", (work / top / "include").string());
        write_database({{"src/stage.cu", flags}, {"src/local.cu", flags}}, top);
    }

    std::string save(const fs::path& top = "") const {
        cli_json({"check", work / top, "--save-baseline", work / top / "kernels.json"});
        return must(read_file(work / top / "kernels.json"));
    }

    json check(int status, Words more = {}) const {
        more.insert(more.begin(), {"check", ".", "--baseline", "kernels.json", "--strict"});
        return cli_json(more, status);
    }
};

TEST_F(CliProjectCheck, TheBaselineIsTheSameInEveryCheckoutAndAChangeIsOneLine) {
    write_project("one");
    write_project("deeper/other");
    const std::string saved = save("one");
    EXPECT_EQ(save("deeper/other"), saved);
    EXPECT_THAT(saved, Not(HasSubstr(root.string())));
    EXPECT_THAT(saved, Not(HasSubstr("NDEBUG")));
    EXPECT_LT(saved.size(), 1500);
    EXPECT_EQ(cli_json({"results", "one/kernels.json"})["points"].size(), 2);

    write("one/include/size.h", "// A comment\n#define SIZE 64\n");
    EXPECT_EQ(save("one"), saved);
    write("one/include/size.h", "#define SIZE 32\n");
    EXPECT_EQ(save("one"), replace_all(saved, "\"static_shared_bytes\":256", "\"static_shared_bytes\":128"));
    // It serves another checkout from where it lies, and one of its files too.
    EXPECT_EQ(cli_json({"check", "deeper/other", "--baseline", "one/kernels.json"}, 1)["failures"].size(), 1);
    const json of_file = cli_json({"check", "one/src/local.cu", "--baseline", "one/kernels.json", "--strict"});
    EXPECT_EQ(of_file["limits_checked"], 8);
    EXPECT_THAT(of_file["notes"], IsEmpty());
}

TEST_F(CliProjectCheck, AWorseFigureFailsWithItsSourceAndLine) {
    write_project();
    const std::string saved = save();
    const json passed = check(0);
    EXPECT_EQ(passed["limits_checked"], 12);
    EXPECT_THAT(passed["notes"], IsEmpty());
    EXPECT_TRUE(passed["kernels"][0]["findings"].is_null());

    write("include/size.h", "#define SIZE 128\n");
    const json failed = check(1, {"--save-baseline", "kernels.json", "--sarif", "out.sarif"});
    EXPECT_THAT(names_in(failed["failures"]), ElementsAre("src/stage.cu: stage"));
    EXPECT_EQ(failed["failures"][0]["lines"][0]["line"], 3);
    EXPECT_EQ(must(read_file(work / "kernels.json")), saved);
    EXPECT_EQ(json::parse(must(read_file(work / "out.sarif")))["runs"][0]["results"][0]["ruleId"], "baseline-shared");
    EXPECT_THAT(cli({"check", ".", "--baseline", "kernels.json"}).output,
                HasSubstr("src/stage.cu:3: error: stage on sm_90: shared 512 B, up from 256 B in the baseline"));
    EXPECT_THAT(cli({"check", ".", "--baseline", "kernels.json", "--markdown"}).output,
                testing::StartsWith("### Failed: work"));
}

TEST_F(CliProjectCheck, OnlyAFailureIsDisassembled) {
    write_project();
    const json report = cli_json({"check", ".", "--budget", "shared=128"}, 1);
    for (const json& kernel : report["kernels"]) EXPECT_EQ(kernel["mix"].is_null(), kernel["source"] == "src/local.cu");
    EXPECT_EQ(report["kernels"].size(), 3);
}

TEST_F(CliProjectCheck, CannotPassOrSaveWithAFileThatFails) {
    write_project();
    const std::string saved = save();
    write("src/local.cu", "nonsense\n");
    const json report = cli_json({"check", ".", "--baseline", "kernels.json", "--save-baseline", "kernels.json"}, 1);
    EXPECT_EQ(report["passed"], false);
    EXPECT_EQ(statuses(report), (Statuses{{"src/local.cu", "compile_error"}, {"src/stage.cu", "ok"}}));
    EXPECT_EQ(must(read_file(work / "kernels.json")), saved);
}

TEST_F(CliProjectCheck, NewAndGoneFilesGoUncheckedAndAMovedOneKeepsItsLimits) {
    write("warpbench.toml", "[config.default]\narch = \"sm_90\"\n");
    write("moves.cu", staging_kernel("moves", "64"));
    write("goes.cu", small_kernel("goes"));
    write("empties.cu", small_kernel("empties"));
    save();

    fs::remove(work / "moves.cu");
    write("new/place.cu", staging_kernel("moves", "64"));
    check(0);
    write("new/place.cu", staging_kernel("moves", "128"));
    fs::remove(work / "goes.cu");
    write("empties.cu", "");
    write("comes.cu", small_kernel("comes"));
    const json report = check(1);
    EXPECT_THAT(names_in(report["failures"]), ElementsAre("new/place.cu: moves"));
    EXPECT_THAT(names_in(report["unchecked"]["items"]),
                ElementsAre("comes.cu: comes", "empties.cu: empties", "goes.cu: goes"));

    const std::string saved = save();
    for (const char* gone : {"goes", "empties", "moves.cu"}) EXPECT_THAT(saved, Not(HasSubstr(gone)));
    check(0);
}

TEST_F(CliProjectCheck, FiltersCheckAndSaveTheirPartAlone) {
    write_project();
    const std::string whole = save();
    check(0, {"--files", "stage.cu"});
    fs::remove(work / "kernels.json");
    for (const char* shard : {"3/3", "2/3", "1/3"})
        cli_json({"check", ".", "--shard", shard, "--save-baseline", "kernels.json"});
    EXPECT_EQ(must(read_file(work / "kernels.json")), whole);

    cli_json({"check", ".", "--kernels", "als*", "--save-baseline", "kernels.json"});
    cli_json({"check", "src/local.cu", "--save-baseline", "kernels.json"});
    EXPECT_EQ(must(read_file(work / "kernels.json")), whole);
}

TEST_F(CliProjectCheck, AFolderWithANamesakeIsNotTakenForTheProject) {
    write("warpbench.toml", "[config.default]\narch = \"sm_90\"\n");
    write("main.cu", small_kernel("top"));
    save();
    write("sub/main.cu", small_kernel("top"));
    EXPECT_THAT(cli_error({"check", "sub", "--baseline", "kernels.json"}, 2), HasSubstr("nothing was checked"));
    cli_json({"check", "sub", "--save-baseline", "kernels.json"});
    EXPECT_EQ(check(0)["limits_checked"], 8);
}

TEST_F(CliProjectCheck, OnlyAFileThatHasNewlyNoEntryGoesUnchecked) {
    write_project();
    write("src/optional.cu", "#error not built\n");
    save();
    check(0);
    write("src/new.cu", small_kernel("k"));
    EXPECT_EQ(check(1)["unchecked"]["items"].at(0)["source"], "src/new.cu");

    // Another configuration of the build keeps the figures of the sources that it lacks.
    write_database({{"src/local.cu", "-DNDEBUG"}});
    EXPECT_THAT(save(), HasSubstr("stage(float*)"));
    EXPECT_EQ(check(1)["unchecked"]["files"], 1);
    write("warpbench.toml", "exclude = [\"stage.cu\"]\n");
    EXPECT_THAT(save(), Not(HasSubstr("stage")));
    check(0);
}

TEST_F(CliProjectCheck, BudgetsStandOnceAndAFilesOwnComeFirst) {
    write_project();
    const std::string shared = "[budget.all]\nshared = 0\n";
    write("warpbench.toml", shared);
    EXPECT_THAT(names_in(cli_json({"check", "."}, 1)["failures"]), ElementsAre("src/stage.cu: stage"));
    cli_json({"check", "src/stage.cu"}, 1);
    write("warpbench.toml", shared + "[budget.staging]\nfiles = \"src/st*\"\nshared = 256\n");
    cli_json({"check", ".", "--strict"});
    write("warpbench.toml", shared + "[budget.staging]\nkernel = \"sta*\"\nshared = 256\n");
    cli_json({"check", ".", "--strict"});
    cli_json({"check", "src/local.cu", "--strict"});
    write("warpbench.toml", shared);
    write("src/stage.warpbench.toml", "[budget.own]\nshared = 256\n");
    cli_json({"check", ".", "--strict"});

    write("warpbench.toml", "[budget.all]\noccupancy = \"50%\"\n");
    EXPECT_EQ(cli_json({"check", ".", "--strict"}, 1)["unchecked"]["figures"], 3);
}

TEST_F(CliProjectCheck, ACheckThatCouldNotFailIsAnError) {
    write_project();
    EXPECT_THAT(cli_error({"check", "."}, 2), HasSubstr("nothing to check"));
    write("warpbench.toml", "[budget.hot]\nkernel = \"renamed\"\nspills = 0\n");
    EXPECT_THAT(cli_error({"check", ".", "--budget", "stack=0"}, 2), HasSubstr("[budget.hot] in "));
    fs::remove(work / "warpbench.toml");
    save();
    EXPECT_THAT(cli_error({"check", ".", "--baseline", "kernels.json", "--arch", "sm_80", "--shard", "1/1"}, 2),
                HasSubstr("nothing was checked"));
    EXPECT_THAT(cli_error({"check", ".", "--baseline", source_path("tests/fixtures/formats/baseline.v1.json")}, 2),
                HasSubstr("the baseline has none of these kernels"));
}

TEST_F(CliProjectCheck, EveryEntryOfAFileIsChecked) {
    write("k.cu", staging_kernel("k", "SIZE"));
    write_database({{"k.cu", "-DSIZE=32"}, {"k.cu", "-DSIZE=(64*WIDTH)"}});
    write("warpbench.toml", "[config.default.defines]\nWIDTH = 1\n");
    save();
    EXPECT_EQ(check(0)["limits_checked"], 8);
    write_database({{"k.cu", "-DSIZE=(64*WIDTH)"}, {"k.cu", "-DSIZE=32"}});
    check(0);
    write("warpbench.toml", "[config.default.defines]\nWIDTH = 2\n");
    EXPECT_EQ(check(1)["failures"].at(0)["value"], 512);
}

TEST_F(CliProjectCheck, TheJsonOfABuildServesAsABaseline) {
    write_project();
    write("kernels.json", cli({"build", ".", "--json"}).output);
    EXPECT_EQ(check(0)["limits_checked"], 12);
}

TEST_F(CliProjectCheck, TheSamplesOfVersion1AreReadWhole) {
    const fs::path formats = source_path("tests/fixtures/formats");
    write_project();
    fs::copy(formats / "baseline-project.v1.json", work / "kernels.json");
    fs::copy(formats / "shared.v1.warpbench.toml", work / "warpbench.toml");
    write("include/size.h", "#define SIZE 128\n");
    const json report = check(1);
    EXPECT_EQ(report["limits_checked"], 16);
    EXPECT_EQ(report["failures"].size(), 2);
}

}  // namespace
}  // namespace warpbench::test
