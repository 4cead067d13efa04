#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"

#include <algorithm>
#include <csignal>

namespace warpbench::test {
namespace {

class CliBuild : public CliSandbox<> {
protected:
    CliBuild() {
        write("k.cu",
              "#ifndef VALUE\n#define VALUE 1\n#endif\n__global__ void a(int* o) { *o = VALUE; }\n__global__ void "
              "b(float* o) { *o = 2; }\n");
    }
};

TEST_F(CliBuild, JsonHasThePromisedFields) {
    const auto result = cli({"build", "k.cu", "--json"});
    EXPECT_THAT(result.output, testing::StartsWith("{\n  \"schema\": \"warpbench.build\",\n  \"version\": 1,"));
    const json report = json::parse(result.output);
    const json expected{{"name", "_Z1aPi"},      {"display_name", "a(int*)"}, {"arch", "sm_90"},
                        {"registers", 8},        {"stack_bytes", 0},          {"spill_store_bytes", 0},
                        {"spill_load_bytes", 0}, {"static_shared_bytes", 0},  {"findings", json::array()}};
    for (const auto& [key, value] : expected.items()) EXPECT_EQ(report["kernels"][0].at(key), value) << key;
    EXPECT_EQ(report.at("functions"), json::array());
    EXPECT_EQ(report.at("diagnostics"), json::array());
    EXPECT_EQ(report.at("toolkit"), "13.0");
    EXPECT_EQ(report["tools"]["ptxas"], (json{{"path", toolkit().ptxas.path}, {"version", toolkit().ptxas.version}}));
    EXPECT_EQ(report.at("cached"), false);
    EXPECT_EQ(cli_json({"build", "k.cu"}).at("cached"), true);
    EXPECT_EQ(cli_json({"build", "k.cu", "--no-cache"}).at("cached"), false);
}

TEST_F(CliBuild, TextIsATableOnStandardOutput) {
    const auto result = cli({"build", "k.cu"});
    EXPECT_THAT(result.output, testing::ContainsRegex("k.cu: CUDA 13.0, sm_90\n\nKernel +Registers .*\na +8 +0 "));
    EXPECT_EQ(result.errors, "");
    EXPECT_THAT(cli({"build", write("t.cu", "template <class T> __global__ void k(T*) {}")}).output,
                HasSubstr("only templates"));
}

TEST_F(CliBuild, EmitsOneKernelOrAll) {
    EXPECT_THAT(cli({"build", "k.cu", "--emit", "ptx"}).output, testing::ContainsRegex(".entry _Z1aPi.*.entry _Z1bPf"));
    for (const char* form : {"ptx", "sass"}) {
        const auto one = cli({"build", "k.cu", "--emit", form, "--kernel", "b"}).output;
        EXPECT_THAT(one, testing::AllOf(HasSubstr("_Z1bPf"), Not(HasSubstr("_Z1aPi")),
                                        testing::ContainsRegex("st.global|STG")));
        EXPECT_EQ(cli_json({"build", "k.cu", "--emit", form, "--kernel", "b"}).at("emitted"), one);
    }
    EXPECT_THAT(cli_error({"build", "k.cu", "--emit", "ptx", "-o", "./k.cu"}, 2),
                HasSubstr("would overwrite the input"));
}

TEST_F(CliBuild, OptionsDoNotSwallowTheFile) {
    EXPECT_THAT(cli({"build", "--emit", "ptx", "--define", "VALUE=max(4321, 2)", "k.cu"}).output, HasSubstr("4321"));
    EXPECT_EQ(cli_json({"build", "--flags=", "k.cu"}).at("flags"), json::array());
    EXPECT_EQ(
        cli_json({"build", "--flags", "-G", "--flags=-DA -DB", "--define", "C", "--define", "D=2", "k.cu"}).at("flags"),
        (json{"-G", "-DA", "-DB"}));
    EXPECT_EQ(cli_json({"build", "k.cu", "--flags=-gencode arch=compute_86,code=sm_86"}).at("arch"), "sm_86");
}

TEST_F(CliBuild, RelativePathsStartAtTheCurrentFolder) {
    const auto header = write("include/empty.h", "");
    write("src/k.cu", "#include <empty.h>\n");
    cli_json({"build", "src/k.cu", "--flags=-Xcompiler -Iinclude"});
    EXPECT_THAT(cli_error({"build", "src/k.cu", "--flags=-Iinclude", "--emit", "ptx", "-o", header}, 2),
                HasSubstr("would overwrite"));
    set_variable("CPATH", "include");
    cli_json({"build", "src/k.cu"});
    set_variable("CPATH", "");
    set_variable("NVCC_APPEND_FLAGS", "-Iinclude");
    cli_json({"build", "src/k.cu"});
}

TEST_F(CliBuild, TheCommandLineOverridesTheProjectFile) {
    write(
        "k.warpbench.toml",
        "[config.default]\narch = 'sm_80'\n[config.old]\ntoolkit = '12.4'\narch = 'sm_61'\ndefines = { VALUE = 7 }\n");
    EXPECT_EQ(cli_json({"build", "k.cu"}).at("arch"), "sm_80");
    const json report =
        cli_json({"build", "k.warpbench.toml", "--config", "old", "--arch", "7.0", "--define", "VALUE=9"});
    EXPECT_EQ((json{report["toolkit"], report["arch"], report["defines"]["VALUE"]}), (json{"12.4", "sm_70", "9"}));
}

TEST_F(CliBuild, AProjectFileRunsNothingUntilItIsTrusted) {
    write_script("g++", fmt::format("touch {}/ran\nexec g++ \"$@\"", work.string()));
    write("k.warpbench.toml", "[config.default]\nflags = ['-ccbin', './g++']\n");
    EXPECT_THAT(cli_error({"build", "k.cu"}, 2), testing::ContainsRegex("untrusted: .*-ccbin.*--trust"));
    EXPECT_FALSE(is_file(work / "ran"));
    cli_json({"build", "k.cu", "--trust"});
    EXPECT_TRUE(is_file(work / "ran"));
    cli_json({"build", "k.cu"});
}

TEST_F(CliBuild, ErrorsInTheCodeExitWith1) {
    write("k.cu", "__global__ void k() {\n    oops();\n}\n");
    const json report = cli_json({"build", "k.cu"}, 1);
    EXPECT_EQ(report["error"]["kind"], "compile_error");
    const json& diagnostic = report["diagnostics"][0];
    EXPECT_EQ((json{diagnostic["severity"], diagnostic["file"], diagnostic["line"]}),
              (json{"error", work / "k.cu", 2}));
    const auto text = cli({"build", "k.cu"});
    EXPECT_EQ(text.output, "");
    EXPECT_THAT(text.errors, HasSubstr("k.cu:2:5: error: identifier \"oops\" is undefined"));
    EXPECT_THAT(cli_error({"build", write("slow.cu", endless_source), "--timeout", "0.5"}, 1),
                HasSubstr("compile_limit"));
}

TEST_F(CliBuild, BadArgumentsExitWith2AndMissingThingsWith3) {
    EXPECT_THAT(cli_error({}, 2), HasSubstr("a command is needed"));
    EXPECT_THAT(cli_error({"build"}, 2), HasSubstr("FILE is required"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--nonsense"}, 2), HasSubstr("--nonsense"));
    EXPECT_THAT(cli_error({"build", "absent.cu"}, 2), HasSubstr("absent.cu: No such file"));
    EXPECT_THAT(cli_error({"build", "/bin/sh"}, 2), HasSubstr("holds no CUDA code"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--arch", "hopper"}, 2), HasSubstr("'hopper' is not a target"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--kernel", "c"}, 2), HasSubstr("the build has: a(int*); b(float*)"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--config", "fast"}, 2), HasSubstr("no [config.fast]"));
    EXPECT_THAT(cli_error({"build", "k.cu", "--toolkit", "12.1"}, 3), HasSubstr("toolkits install 12.1"));
    EXPECT_THAT(cli({"build", "k.cu", "--timeout", "0"}).errors, HasSubstr("'0' is not a number from 0.001 to 86400."));
    EXPECT_THAT(cli({"build", "--help"}).output, HasSubstr("--emit"));
}

TEST_F(CliBuild, AnInterruptLeavesNothingBehind) {
    const auto pid_file = work / "pid";
    auto child =
        must(ChildProcess::start({write_script("start", "echo $$ > pid; exec \"$@\""),
                                  {program_folder() / "warpbench-cli", "build", write("slow.cu", endless_source)},
                                  work}));
    ASSERT_TRUE(eventually(
        [this] { return std::ranges::any_of(processes(), [](const auto& p) { return contains(p, "cicc "); }); }));
    ::kill(std::stoi(must(read_file(pid_file))), SIGTERM);
    while (child.wait(Clock::now() + std::chrono::minutes(1), {}) == ChildProcess::Event::output) {
    }
    EXPECT_EQ(child.finish().code, 130);
    EXPECT_THAT(processes(), IsEmpty());
    EXPECT_THAT(temporary_files(), IsEmpty());
}

TEST_F(CliBuild, OutputToStandardOutputIsAppendedWhereTheShellAppends) {
    write("tiny.cu", "__global__ void k() {}");
    write("all.ptx", "// earlier\n");
    const fs::path script = write_script("append", R"("$1" build tiny.cu --emit ptx -o /dev/stdout >> all.ptx)");
    ASSERT_TRUE(must(run_command({script, {program_folder() / "warpbench-cli"}, work})).ok());
    EXPECT_THAT(must(read_file(work / "all.ptx")),
                testing::AllOf(testing::StartsWith("// earlier\n"), HasSubstr(".entry")));
}

}  // namespace
}  // namespace warpbench::test
