#include "app/cli/project_sandbox.hpp"

namespace warpbench::test {
namespace {

class CliRevision : public ProjectSandbox {
protected:
    json compare(Words more = {}, int status = 0) const {
        more.insert(more.begin(), {"compare", ".", "--rev", "main", "--no-causes"});
        return cli_json(more, status);
    }

    /// Each pair's shared memory, which these tests set from a macro to see which header a side has read.
    static Words shared_bytes(const json& report) {
        Words pairs;
        for (const json& pair : report.at("pairs"))
            pairs.push_back(fmt::format("{} to {}", pair["a"]["static_shared_bytes"].dump(),
                                        pair["b"]["static_shared_bytes"].dump()));
        return pairs;
    }

    static std::string including(std::string_view header, std::string_view name = "k") {
        return fmt::format("#include {}\n{}", header, staging_kernel(name, "SIZE"));
    }
    static std::string size(int floats) { return fmt::format("#pragma once\n#define SIZE {}\n", floats); }
    static std::string caveats(const json& report) { return join(report.at("caveats").get<Words>(), "\n"); }

    std::string include_flag(const fs::path& folder) const { return "-I" + (work / folder).string(); }

    const fs::path ignored = write(".gitignore", "build/\n");
};

TEST_F(CliRevision, AnIncludePathIntoTheTreeFindsTheRevisionsHeader) {
    const fs::path trees = source_path("tests/fixtures/projects/two-trees");
    fs::copy(trees / "old", work, fs::copy_options::recursive);
    commit();
    fs::copy(trees / "new", work, fs::copy_options::recursive | fs::copy_options::overwrite_existing);

    for (const char* named : {".", "src/amp.cu", "compile_commands.json"}) {
        const json report = cli_json({"compare", named, "--rev", "HEAD"});
        const json& pair = report["pairs"].at(0);
        EXPECT_EQ(pair["code_verdict"], "different") << named;
        EXPECT_EQ(pair["a"]["arch"], "sm_86");
        EXPECT_GT(pair["b"]["instructions"], 5 * pair["a"]["instructions"].get<int>());
        EXPECT_THAT(pair["causes"].at(0)["hunks"].at(0)["b"]["file"].get<std::string>(), HasSubstr("include/gain.h"));
        EXPECT_THAT(report["a"]["label"].get<std::string>(), testing::StartsWith("HEAD ("));
    }
    const std::string text = cli({"compare", ".", "--rev", "main"}).output;
    EXPECT_THAT(text, HasSubstr("1 kernel compared: 1 got worse\n\nGot worse\n"));
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main", "--exit-code"}, 1), HasSubstr("code_differs"));
    EXPECT_THAT(cli_error({"compare", "src/amp.cu", "--rev", "main", "--exit-code"}, 1), HasSubstr("code_differs"));
    commit();
    cli_json({"compare", ".", "--rev", "main", "--exit-code"});
    EXPECT_EQ(cli_json({"compare", ".", "--rev", "main~", "--b-rev", "main"})["pairs"][0]["standing"], "worse");
    EXPECT_EQ(cli_json({"compare", ".", "--b-rev", "main~"})["pairs"][0]["standing"], "better");
}

TEST_F(CliRevision, OnlyFilesThatTheChangeCanAffectAreCompiled) {
    write("size.h", size(32));
    write("direct.cu", including("\"size.h\""));
    write("by_macro.cu", "#define NAME(x) #x\n" + including("NAME(size.h)"));
    write("by_path.cu", including('"' + (work / "size.h").string() + '"'));
    write("in_dead_branch.cu", "#if 0\n#include \"size.h\"\n#endif\n" + small_kernel("k"));
    write("never_compiled.cu", "nonsense\n");
    write("line_ends.cu", small_kernel("k"));
    commit();
    write("size.h", size(64));
    write("line_ends.cu", replace_all(small_kernel("k"), "\n", "\r\n"));

    const json report = compare();
    EXPECT_EQ(statuses(report), (Statuses{{"by_macro.cu", "ok"},
                                          {"by_path.cu", "ok"},
                                          {"direct.cu", "ok"},
                                          {"in_dead_branch.cu", "unaffected"},
                                          {"line_ends.cu", "unaffected"},
                                          {"never_compiled.cu", "unaffected"}}));
    EXPECT_THAT(shared_bytes(report), ElementsAre("128 to 256", "128 to 256", "128 to 256"));
    EXPECT_EQ(shared_bytes(compare()), shared_bytes(report));
}

TEST_F(CliRevision, AHeaderThatOnlyAnotherTargetOrEntryReadsIsSeen) {
    const auto reading_it_if = [](std::string_view condition) {
        return fmt::format("#if {}\n#include \"size.h\"\n#else\n#define SIZE 8\n#endif\n", condition) +
               staging_kernel("k", "SIZE");
    };
    write("size.h", size(32));
    write("by_entry.cu", reading_it_if("defined FAST"));
    write("by_target.cu", reading_it_if("__CUDA_ARCH__ == 800"));
    write_database(
        {{"by_entry.cu", ""}, {"by_entry.cu", "-DFAST"}, {"by_target.cu", "-gencode arch=compute_80,code=sm_80"}});
    commit();
    write("size.h", size(64));
    const json report = compare();
    EXPECT_THAT(shared_bytes(report), ElementsAre("128 to 256", "128 to 256"));
    EXPECT_THAT(caveats(report), HasSubstr("the flags also name sm_90"));
}

TEST_F(CliRevision, ASystemHeaderThatAMacroNamesFindsTheRevisionsNeighbour) {
    write("library/outer.h", "#include \"size.h\"\n");
    write("library/size.h", size(32));
    write("k.cu", "#define HEADER <outer.h>\n" + including("HEADER"));
    write_database({{"k.cu", "-isystem " + (work / "library").string()}});
    commit();
    write("library/size.h", size(64));
    EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 256"));
}

TEST_F(CliRevision, ADeletedFileThatNeverBuiltByItselfIsNoFailure) {
    write("k.cu", small_kernel("k"));
    write("fragment.cu", small_kernel("part", "UNKNOWN"));
    commit();
    fs::remove(work / "fragment.cu");
    EXPECT_THAT(caveats(compare({"--files", "fragment.cu"})),
                HasSubstr("fragment.cu: a deleted source does not compile"));
    compare({"--exit-code"}, 1);
}

TEST_F(CliRevision, NoPathSetsTheSidesApart) {
    const std::string code =
        "#include <cassert>\nnamespace { __global__ void k(int* v) { assert(*v); } }\nvoid* use() { return (void*)k; "
        "}\n";
    write("k.cuh", code);
    write("k.cu", "#include \"k.cuh\"\n");
    write_database({{"k.cu", ""}});
    commit();
    write("k.cuh", code + "// A comment\n");
    EXPECT_EQ(compare({"--exit-code"})["pairs"].at(0)["code_verdict"], "identical");
}

TEST_F(CliRevision, HeadersThatWereAddedMovedOrDeletedAreAsTheRevisionHasThem) {
    write("include/hidden.h", size(32));
    write("include/old/outer.h", "#include \"../gone.inc\"\n");
    write("include/gone.inc", size(32));
    write("legacy/far.h", size(32));
    write("src/hides.cu", including("\"hidden.h\""));
    write("src/asks.cu", "#if __has_include(<new.h>)\n#define SIZE 64\n#else\n#define SIZE 32\n#endif\n" +
                             staging_kernel("k", "SIZE"));
    write("src/moves.cu", including("<old/outer.h>"));
    write("src/far.cu", including("<far.h>"));
    const std::string flags = include_flag("legacy") + " -isystem " + (work / "include").string();
    write_database({{"src/hides.cu", flags}, {"src/asks.cu", flags}, {"src/moves.cu", flags}, {"src/far.cu", flags}});
    commit();

    git({"rm", "-rq", "include/old", "include/gone.inc", "legacy"});
    write("include/new.h", size(64));
    write("include/far.h", size(64));
    write("src/moves.cu", including("<new.h>"));
    git({"add", "-A"});
    write("src/hidden.h", size(64));
    for (int run = 0; run < 2; ++run)
        EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 256", "128 to 256", "128 to 256", "128 to 256"));
}

TEST_F(CliRevision, GeneratedHeadersAreTodaysAndThatIsSaid) {
    write("size.h.in", size(32));
    write("k.cu", "#include \"unignored.h\"\n" + including("\"size.h\""));
    commit();
    write("size.h.in", size(64));
    write("build/size.h", size(64));
    write("generated/unignored.h", "");
    write("build/made.cu", small_kernel("k"));
    write_database({{"k.cu", include_flag("build") + " " + include_flag("generated")}, {"build/made.cu", ""}});

    const json report = compare();
    EXPECT_EQ(statuses(report).at("k.cu"), "unaffected");
    EXPECT_THAT(caveats(report),
                HasSubstr("size.h.in changed too, but both sides are built with the current flags and generated"));
    EXPECT_THAT(caveats(report), HasSubstr("git does not have build/made.cu, build/size.h and generated/unignored.h"));
}

TEST_F(CliRevision, AddedMovedAndDeletedSourcesAreTold) {
    write("include/size.h", size(32));
    write("old/beside.h", "#include <size.h>\n");
    write("old/moves.cu", including("\"beside.h\"", "moves"));
    write("old/goes.cu", including("\"../include/size.h\"", "goes"));
    write("splits.cu", small_kernel("stays") + staging_kernel("leaves", "32"));
    commit();
    fs::remove_all(work / "old");
    write("new/renamed.cu", staging_kernel("moves", "64"));
    write("splits.cu", small_kernel("stays"));
    write("comes.cu", small_kernel("comes") + staging_kernel("leaves", "32"));
    write_database({{"new/renamed.cu", include_flag("include")},
                    {"splits.cu", include_flag("include")},
                    {"comes.cu", include_flag("include")}});
    write("not_in_the_build.cu", small_kernel("k"));

    const json report = compare();
    EXPECT_THAT(names_in(report["only_a"]), ElementsAre("old/goes.cu: goes"));
    EXPECT_THAT(names_in(report["only_b"]), ElementsAre("comes.cu: comes"));
    EXPECT_THAT(shared_bytes(report), testing::UnorderedElementsAre("128 to 256", "128 to 128", "0 to 0"));
    EXPECT_EQ(report["pairs"][0]["a"]["source"], "old/moves.cu");
    std::map<std::string, json> changes;
    for (const json& file : report["files"]) changes[file["source"]] = file["change"];
    EXPECT_EQ(json(changes),
              json::parse(
                  R"({"comes.cu": "added", "new/renamed.cu": "moved", "old/goes.cu": "deleted", "splits.cu": null})"));
    EXPECT_THAT(caveats(report), HasSubstr("not_in_the_build.cu changed but cannot be compared"));
}

TEST_F(CliRevision, OneFileIsFollowedThroughARenameAndAHeaderThroughItsIncluder) {
    const std::string filler =
        "// Git tells a renamed file by the lines that stay, so this one has a long line that does.\n";
    write("before.cu", filler + staging_kernel("k", "32"));
    write("part.cuh", staging_kernel("part", "SIZE"));
    write("whole.cu", "#define SIZE 32\n#include \"part.cuh\"\n");
    commit();
    git({"mv", "before.cu", "after.cu"});
    write("after.cu", filler + staging_kernel("k", "64"));
    write("part.cuh", staging_kernel("part", "2 * SIZE"));
    for (const char* file : {"after.cu", "part.cuh"})
        EXPECT_THAT(shared_bytes(cli_json({"compare", file, "--rev", "HEAD", "--no-causes"})),
                    ElementsAre("128 to 256"))
            << file;
    write("new.cu", small_kernel("k"));
    EXPECT_THAT(cli_error({"compare", "new.cu", "--rev", "HEAD"}, 2), HasSubstr(") does not have new.cu"));
}

TEST_F(CliRevision, ASubmoduleIsReadAtTheCommitThatTheRevisionNames) {
    write("../library/size.h", size(32));
    commit("../library");
    write("k.cu", including("<size.h>"));
    write_database({{"k.cu", include_flag("third/library") + " " + include_flag("own")}});
    commit();
    git({"submodule", "add", "-q", root / "library", "third/library"});
    commit();
    EXPECT_EQ(statuses(compare()).at("k.cu"), "unaffected");

    write("third/library/size.h", size(64));
    commit("third/library");
    EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 256"));

    git({"rm", "-qf", "third/library"});
    write("own/size.h", size(128));
    EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 512"));
    fs::remove_all(work / ".git/modules");
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main"}, 2),
                HasSubstr("the submodule third/library cannot be read at revision main ("));
}

TEST_F(CliRevision, TheRepositoryIsNotChangedAndNoneOfItsProgramsRuns) {
    write("size.h", size(32));
    write("k.cu", including("\"size.h\""));
    write("old.cu", small_kernel("k"));
    commit();
    git({"mv", "old.cu", "new.cu"});
    const std::string tell = fmt::format("touch {}/ran; cat", root.string());
    const std::string program = write_script("../program", tell);
    for (const char* key :
         {"filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external", "core.fsmonitor", "core.pager"})
        git({"config", key, program});
    for (const char* hook : {"post-checkout", "post-index-change", "reference-transaction"})
        write_script(fs::path(".git/hooks") / hook, tell);
    write(".gitattributes", "* filter=x diff=x\n");
    write("size.h", size(64));
    const auto stamps = [this] {
        std::map<fs::path, std::string> found;
        for (const auto& entry : fs::recursive_directory_iterator(work)) found[entry.path()] = file_stamp(entry.path());
        return found;
    };
    const auto before = stamps();
    EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 256", "0 to 0"));
    cli_json({"compare", "new.cu", "--rev", "main..."});
    EXPECT_EQ(stamps(), before);
    EXPECT_FALSE(is_file(root / "ran"));
}

TEST_F(CliRevision, CommitsThatOnlyTheRevisionHasAreNamedAndCanBeLeftOut) {
    write("k.cu", staging_kernel("k", "32"));
    commit();
    git({"branch", "topic"});
    write("k.cu", staging_kernel("k", "64"));
    commit();
    git({"checkout", "-q", "topic"});
    EXPECT_THAT(caveats(compare()), HasSubstr("main has 1 commit that HEAD lacks"));
    EXPECT_EQ(statuses(compare({"--rev", "main..."})).at("k.cu"), "unaffected");
}

TEST_F(CliRevision, WhatCannotBeDoneIsAnErrorThatNamesItsCause) {
    write("k.cu", including("\"size.h\""));
    write("small.h", size(32));
    write("large.h", size(64));
    fs::create_symlink("small.h", work / "size.h");
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main"}, 2), HasSubstr("--rev: cannot read a repository at "));
    commit();
    for (const char* name : {"mian", "--output=x", "main:k.cu", "^main"})
        EXPECT_THAT(cli_error({"compare", ".", fmt::format("--rev={}", name)}, 2),
                    HasSubstr(fmt::format("has no commit '{}'", name)));

    write("small.h", size(16));
    EXPECT_THAT(shared_bytes(compare()), ElementsAre("128 to 64"));
    fs::remove(work / "size.h");
    fs::create_symlink("large.h", work / "size.h");
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main"}, 2),
                HasSubstr("size.h is a symlink that is different in main ("));

    write("k.cu", "#include \"missing.h\"\n");
    commit();
    EXPECT_EQ(statuses(compare({}, 1)).at("k.cu"), "compile_error");
    write("k.cu", small_kernel("k"));
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main"}, 1), HasSubstr("k.cu: side A: k.cu:1: "));
}

TEST_F(CliRevision, EveryLinkOfAChainIsHeldAgainstTheRevision) {
    write("k.cu", including("\"include/size.h\""));
    write("v1/size.h", size(32));
    write("v2/size.h", size(64));
    fs::create_symlink("v1", work / "current");
    fs::create_symlink("current", work / "include");
    commit();
    EXPECT_EQ(statuses(compare()).at("k.cu"), "unaffected");
    fs::remove(work / "current");
    fs::create_symlink("v2", work / "current");
    EXPECT_THAT(cli_error({"compare", ".", "--rev", "main"}, 2), HasSubstr("current is a symlink that is different"));
}

}  // namespace
}  // namespace warpbench::test
