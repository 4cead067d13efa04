#include "app/cli/project_sandbox.hpp"
#include "harness/toolkits.hpp"

#include <csignal>

namespace warpbench::test {
namespace {

using CliProjectBuild = ProjectSandbox;

TEST_F(CliProjectBuild, AFileThatFailsIsReportedAndStopsNoOther) {
    write("src/broken.cu", "\n__global__ void broken() { nonsense; }\n");
    write("src/host.cu", "int answer() { return 42; }\n");
    write("src/scale.cu", small_kernel("scale"));
    write("src/tile.cu", must(read_file(source_path("kernels/spills.cu"))));
    write("src/tile.warpbench.toml", "[config.default]\nflags = [\"-maxrregcount=64\"]\n");

    const json report = cli_json({"build", "."}, 1);
    EXPECT_EQ(statuses(report), (Statuses{{"src/broken.cu", "compile_error"},
                                          {"src/host.cu", "no_kernels"},
                                          {"src/scale.cu", "ok"},
                                          {"src/tile.cu", "ok"}}));
    EXPECT_THAT(names_in(report["kernels"]), ElementsAre("src/scale.cu: scale", "src/tile.cu: tiled_product"));
    EXPECT_THAT(finding_ids(report["kernels"][1]["findings"]), testing::Contains("spills"));
    EXPECT_THAT(report["error"]["message"].get<std::string>(),
                HasSubstr("1 of 4 files failed: src/broken.cu: broken.cu:2:"));

    const std::string text = cli({"build", "."}).output;
    EXPECT_THAT(text,
                HasSubstr("4 files: 1 failed, 1 without kernels; no flags from a build system\n  2 kernels: 1 spills"));
    EXPECT_LT(text.find("Kernels that spill"), text.find("Warnings by line\n  src/tile.cu:36: warning: "));
    EXPECT_THAT(text, HasSubstr("Files that failed\n  src/broken.cu: broken.cu:2: "));
}

TEST_F(CliProjectBuild, ADatabaseChoosesTheSourcesAndTheirFlags) {
    write("src/a.cu", staging_kernel("a", "SIZE"));
    write("src/as_cuda.cpp", small_kernel("b"));
    write("src/host.cpp", "#error not CUDA\n");
    write("src/unused.cu", "#error not built\n");
    write_database({{"src/a.cu", "-DSIZE=64"}, {"src/as_cuda.cpp", "-x cu"}, {"src/host.cpp", ""}});
    fs::create_directory_symlink(work, root / "link");

    for (const fs::path& project : {work, work / "build/compile_commands.json", root / "link"}) {
        const json report = cli_json({"build", project});
        EXPECT_THAT(names_in(report["kernels"]), ElementsAre("src/a.cu: a", "src/as_cuda.cpp: b")) << project;
        EXPECT_EQ(report["kernels"][0]["static_shared_bytes"], 256);
    }
    EXPECT_EQ(cli_json({"build", "."})["left_out"], json::array({"src/unused.cu"}));
    EXPECT_THAT(cli({"build", "."}).output, HasSubstr("has no entry for it: src/unused.cu"));
    EXPECT_EQ(statuses(cli_json({"build", "src"})).count("a.cu"), 1);

    fs::copy(work, root / "moved", fs::copy_options::recursive);
    const std::string moved = cli({"build", root / "moved", "--files", "a.cu", "--define", "SIZE=32"}).output;
    EXPECT_THAT(moved, HasSubstr("no flags from a build system"));
    EXPECT_THAT(moved, HasSubstr("build/compile_commands.json has none of these sources"));
}

TEST_F(CliProjectBuild, OthersFilesAreNotTakenForTheProjects) {
    write("own.cu", small_kernel("own"));
    for (const char* folder : {".hidden", "venv/lib", "out/CMakeFiles", "vendor"})
        write(fs::path(folder) / "k.cu", small_kernel("k"));
    write("venv/pyvenv.cfg", "");
    commit("vendor");

    const json report = cli_json({"build", "."});
    EXPECT_EQ(statuses(report), (Statuses{{"own.cu", "ok"}}));
    EXPECT_EQ(report["left_out"], json::array({"vendor"}));
    EXPECT_EQ(statuses(cli_json({"build", ".", "--files", "vendor"})), (Statuses{{"vendor/k.cu", "ok"}}));
}

TEST_F(CliProjectBuild, FiltersChooseFilesAndKernels) {
    write("gemm/tile.cu",
          "namespace ns { template <int N> __global__ void tile(float* v) { v[0] = N; } }\n"
          "template __global__ void ns::tile<1>(float*);\ntemplate __global__ void ns::tile<2>(float*);\n" +
              small_kernel("tile_sum"));
    write("gemm/test/check.cu", small_kernel("check"));
    write("other.cu", small_kernel("other"));
    const auto kernels = [this](Words options) {
        options.insert(options.begin(), {"build", "."});
        return names_in(cli_json(options)["kernels"]);
    };
    using testing::UnorderedElementsAre;
    EXPECT_THAT(kernels({"--kernel", "tile"}),
                UnorderedElementsAre("gemm/tile.cu: void ns::tile<1>", "gemm/tile.cu: void ns::tile<2>"));
    EXPECT_THAT(kernels({"--kernels", "tile<2>", "--kernels", "*_sum"}),
                UnorderedElementsAre("gemm/tile.cu: void ns::tile<2>", "gemm/tile.cu: tile_sum"));
    EXPECT_THAT(kernels({"--files", "./gemm/", "--exclude", "tile.cu"}), ElementsAre("gemm/test/check.cu: check"));
    EXPECT_THAT(kernels({"--files", "**/o*.cu"}), ElementsAre("other.cu: other"));
    EXPECT_EQ(cli_json({"build", "gemm/tile.cu", "--kernels", "tile"})["kernels"].size(), 2);

    Words of_shards;
    for (const char* shard : {"1/3", "2/3", "3/3"})
        std::ranges::move(kernels({"--shard", shard}), std::back_inserter(of_shards));
    EXPECT_THAT(of_shards, testing::UnorderedElementsAreArray(kernels({})));
}

TEST_F(CliProjectBuild, BadInputNamesItsCause) {
    EXPECT_THAT(cli_error({"build", "."}, 2), HasSubstr("has no CUDA sources"));
    write("k.cu", small_kernel("k"));
    EXPECT_THAT(cli_error({"build", ".", "--files", "src/*"}, 2),
                HasSubstr("matches 'src/*'. Their paths look like k.cu"));
    EXPECT_THAT(cli_error({"build", ".", "--exclude", "*.cu"}, 2), HasSubstr("exclude every source"));
    EXPECT_THAT(cli_error({"build", ".", "--kernels", "q*"}, 2), HasSubstr("no kernel of these files matches 'q*'"));
    EXPECT_THAT(cli_error({"build", ".", "--shard", "0/2"}, 2), HasSubstr("write 1/4"));
    EXPECT_THAT(cli_error({"build", ".", "--emit", "ptx"}, 2), HasSubstr("--emit is for one file"));
    EXPECT_THAT(cli_error({"build", ".", "--sarif", "k.cu"}, 2), HasSubstr("would overwrite k.cu"));
    EXPECT_THAT(cli_error({"build", ".", "--toolkit", "12.1"}, 3), HasSubstr("12.1"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--files", "k.cu"}, 2), HasSubstr("need a folder"));
    EXPECT_THAT(cli_error({"run", "."}, 2), HasSubstr("only build, compare and check take a whole project"));
    EXPECT_THAT(cli_error({"compare", "."}, 2), HasSubstr("sides A and B are the same"));
    write("build/compile_commands.json", "[{");
    EXPECT_THAT(cli_error({"build", "."}, 2), HasSubstr("compile_commands.json is cut short at line 1"));
    write("build/compile_commands.json", std::string(100'000, '['));
    EXPECT_THAT(cli_error({"build", "."}, 2), HasSubstr("nested more than 64 deep"));
    write_database({{"gone.cu", ""}});
    EXPECT_THAT(cli_error({"build", "."}, 2),
                HasSubstr("gone.cu: the compile database lists it, but the file does not exist"));
}

TEST_F(CliProjectBuild, SharedSettingsHoldForTheProjectAndForEachOfItsFiles) {
    write("warpbench.toml", "exclude = [\"old\"]\nignore = [\"fp64\"]\n[config.default]\nflags = [\"-Iinclude\"]\n");
    write("include/factor.h", "#define FACTOR 0.3\n");
    write("src/k.cu", "#include \"factor.h\"\n" + small_kernel("k", "FACTOR"));
    write("old/k.cu", "#error excluded\n");
    for (const char* named : {".", "warpbench.toml", "src/k.cu"}) {
        const json kernels = cli_json({"build", named})["kernels"];
        ASSERT_EQ(kernels.size(), 1) << named;
        EXPECT_THAT(finding_ids(kernels[0]["silenced_findings"]), ElementsAre("fp64")) << named;
    }
    write("warpbench.toml", "\n[launch.a]\n");
    EXPECT_THAT(cli_error({"build", "."}, 2), HasSubstr("warpbench.toml:2: "));
}

TEST_F(CliProjectBuild, AProjectFileThatHappensToHaveThatNameStaysOne) {
    write("k.cu", staging_kernel("k", "SIZE"));
    write("warpbench.toml", "source = \"k.cu\"\n[config.default.defines]\nSIZE = 64\n");
    EXPECT_EQ(cli_json({"build", "warpbench.toml"})["kernels"][0]["static_shared_bytes"], 256);
    EXPECT_EQ(cli_json({"build", "k.cu", "--define", "SIZE=32"})["kernels"][0]["static_shared_bytes"], 128);
}

TEST_F(CliProjectBuild, SharedFlagsNeedTheTrustOfTheirOwnFolder) {
    write("src/k.cu", small_kernel("k"));
    cli_json({"build", "src/k.cu", "--trust"});
    const fs::path compiler = write_script("cc", fmt::format("touch {}/ran; exec g++ \"$@\"", work.string()));
    write("warpbench.toml", fmt::format("[config.default]\nflags = [\"-ccbin={}\"]\n", compiler.string()));
    EXPECT_THAT(cli_error({"build", "."}, 2), HasSubstr("add --trust once"));
    EXPECT_FALSE(is_file(work / "ran"));
    EXPECT_EQ(statuses(cli_json({"build", ".", "--trust"})).at("src/k.cu"), "ok");
}

TEST_F(CliProjectBuild, AnInterruptedRunLosesNoBuild) {
    write("a.cu", small_kernel("a"));
    write("z.cu", endless_source);
    ChildProcess child = must(ChildProcess::start(cli_command(work, {"build", ".", "--jobs", "1"})));
    const auto find_process = [this](std::string_view part) {
        const auto all = processes_by_id();
        const auto found = std::ranges::find_if(all, [part](const auto& each) { return contains(each.second, part); });
        return found == all.end() ? 0 : found->first;
    };
    ASSERT_TRUE(eventually([&] { return find_process("z.cu") != 0; }));
    ::kill(find_process("warpbench-cli build"), SIGINT);
    while (child.wait(Clock::now() + std::chrono::minutes(1), {}) == ChildProcess::Event::output) continue;
    EXPECT_EQ(child.finish().code, 130);
    EXPECT_THAT(child.standard_error(), HasSubstr("interrupted after 1 of 2 files"));
    EXPECT_THAT(temporary_files(), IsEmpty());
    EXPECT_EQ(cli_json({"build", ".", "--exclude", "z.cu"})["files"][0]["cached"], true);
}

TEST_F(CliProjectBuild, SarifHasALineOfAHeaderOnceWithItsPathInTheRepository) {
    write("lib/my header.h", "#pragma once\n\n__device__ inline void scale(float* v) { *v *= 0.3; }\n");
    for (const char* name : {"a", "b"})
        write(fmt::format("lib/{}.cu", name),
              fmt::format("#include \"my header.h\"\n__global__ void {}(float* v) {{ scale(v + threadIdx.x); }}\n",
                          name));
    write("lib/broken.cu", "\n\nnonsense\n");
    commit();

    cli_json({"build", "lib", "--sarif", "out.sarif"}, 1);
    const json log = json::parse(must(read_file(work / "out.sarif")));
    EXPECT_EQ(log["version"], "2.1.0");
    const json& run = log["runs"][0];
    Words results;
    for (const json& result : run["results"]) {
        const json& place = result["locations"][0]["physicalLocation"];
        EXPECT_EQ(run["tool"]["driver"]["rules"][result["ruleIndex"].get<std::size_t>()]["id"], result["ruleId"]);
        results.push_back(fmt::format("{} {}:{}", result["ruleId"].get<std::string>(),
                                      place["artifactLocation"]["uri"].get<std::string>(),
                                      place["region"]["startLine"].dump()));
    }
    EXPECT_THAT(results, ElementsAre("build-failed lib/broken.cu:3", "fp64 lib/my%20header.h:3"));
    EXPECT_THAT(run["results"][1]["message"]["text"].get<std::string>(), HasSubstr("In a and b."));
}

TEST_F(CliProjectBuild, AParameterThatNoSourceHasIsRefused) {
    write("a.cu", small_kernel("a"));
    write("b.cu", small_kernel("b"));
    write("b.warpbench.toml", "[params]\nN = 32\n");
    EXPECT_EQ(statuses(cli_json({"build", ".", "--param", "N=64"})).size(), 2);
    EXPECT_THAT(cli_error({"check", ".", "--arch", "sm_90", "--budget", "registers=99", "--param", "NN=64"}, 2),
                HasSubstr("NN=64 sets nothing"));
    EXPECT_THAT(cli_error({"build", "b.cu", "--param", "true=1"}, 2), HasSubstr("true=1 sets nothing"));
}

TEST_F(CliProjectBuild, AllGivesTheWholeMarkdownOfOneFile) {
    std::string source;
    for (int i = 0; i < 45; ++i) source += small_kernel(fmt::format("k{}", i));
    write("many.cu", source);
    write("one.cu", small_kernel("k0"));
    const Words check{"check", "many.cu", "--arch", "sm_90", "--budget", "registers=1", "--markdown"};
    const Words compare{"compare", "one.cu", "many.cu", "--markdown", "--no-causes"};
    for (auto [command, row] : {std::pair(check, "over the budget"), std::pair(compare, "Only in B")}) {
        const auto rows = [&, row = row](const Words& words) {
            const std::string text = cli(words).output;
            return std::ranges::count_if(split_lines(text), [row](auto line) { return contains(line, row); });
        };
        EXPECT_EQ(rows(command), 40);
        EXPECT_THAT(cli(command).output, testing::ContainsRegex("[Aa]nd [45] more"));
        command.emplace_back("--all");
        EXPECT_GE(rows(command), 44);
    }
}

}  // namespace
}  // namespace warpbench::test
