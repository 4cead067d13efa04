#include "app/cli/cli.hpp"
#include "harness/fake_program.hpp"
#include "support/scratch_folder.hpp"
#include "support/shell_words.hpp"

namespace warpbench::test {
namespace {

using Survey = CliSandbox<ProgramSandbox>;

TEST_F(Survey, ListsKernelsByTheirTimeWithLaunchesShapesAndRegisters) {
    const json report = cli_json(
        on_program({"survey"}, {launch_of_gathers, launch_of_adds(64), launch_of_adds(1024), launch_of_adds(64)}));
    ASSERT_EQ(column(report["kernels"], "/name"), json({"_Z4addsPKfPfi", "_Z7gathersPKPKfPfi"}));
    const json& top = report["kernels"][0];
    EXPECT_EQ(top["display_name"], "adds(float const*, float*, int)");
    EXPECT_EQ(top["launches"], 3);
    EXPECT_EQ(top["total_us"], 18);
    EXPECT_EQ(top["median_us"], 1);
    EXPECT_EQ(top["share"], 18.0 / 22);
    EXPECT_EQ(top["registers"], 77);
    EXPECT_EQ(column(top["shapes"], "/grid/0"), json({16, 1}));
    EXPECT_EQ(column(top["shapes"], "/launches"), json({1, 2}));
    EXPECT_EQ(report["program"]["exit_status"], 0);
    EXPECT_THAT(report["notes"], IsEmpty());
    EXPECT_TRUE(std::ranges::none_of(list_folder(cache_folder()), ScratchFolder::is_scratch));
}

TEST_F(Survey, ChildProcessesAndGraphsCount) {
    const std::string in_a_graph =
        join_shell_words(program({"call:cuStreamBeginCapture_v2", launch_of_adds(64), "call:cuStreamEndCapture",
                                  "call:cuGraphLaunch", "call:cuGraphLaunch"}));
    const std::string worker = join_shell_words(program({launch_of_adds(64), "quit"}));
    // The worker outlives the script that started it.
    const json report =
        cli_json({"survey", "--",
                  write_script("launcher", fmt::format("{}\n(sleep 0.2; {}) >/dev/null 2>&1 &", in_a_graph, worker))});
    EXPECT_EQ(report["program"]["processes"], 2);
    EXPECT_EQ(report["kernels"][0]["launches"], 3);
    EXPECT_EQ(report["kernels"][0]["graph_launches"], 2);
    EXPECT_THAT(report["notes"].dump(), HasSubstr("1 of the 2 processes that used CUDA ended without a normal exit"));
}

TEST_F(Survey, TheProgramGetsItsArgumentsAsTypedItsInputAndItsFolder) {
    Command command = cli_command(
        work, on_program({"survey"}, {"$(touch x); `id` *", "--json", "--help", "--flags=", "", "--", "cat"}));
    command.input_file = write("input.txt", "from the input\n");
    EXPECT_THAT(
        must(run_command(command)).output,
        testing::StartsWith(
            "[$(touch x); `id` *]\n[--json]\n[--help]\n[--flags=]\n[]\n[--]\nfrom the input\nThe program exited"));
    EXPECT_FALSE(is_file(work / "x"));

    const auto in_shell = [this](const std::string& script) {
        return must(run_command({"/bin/sh", {"-c", script, program_folder() / "warpbench-cli"}, work}));
    };
    EXPECT_THAT(in_shell("mkfifo pipe; echo piped >pipe & exec <pipe; wait; $0 survey -- cat").output,
                testing::StartsWith("piped\n"));
    EXPECT_THAT(in_shell("(read line; $0 survey -- cat) <input.txt").errors, HasSubstr("has already been partly read"));
#ifndef __SANITIZE_THREAD__
    // This program may write no file, so writing the survey's report from inside it would end it with a signal.
    // ThreadSanitizer writes a file of its own at each start, so this case cannot run under it.
    const std::string limited =
        "ulimit -f 0; unset FAKE_CUDA_LOG; exec " + join_shell_words(program({launch_of_adds(64)}));
    EXPECT_EQ(cli_json({"survey", "--", "sh", "-c", limited})["program"]["exit_status"], 0);
#endif

    write("elsewhere/mark", "");
    const auto listed = cli({"survey", "--cwd", "elsewhere", "--", "ls"});
    EXPECT_THAT(listed.output,
                testing::AllOf(testing::StartsWith("mark\n"), HasSubstr("none of its processes start CUDA")));
}

TEST_F(Survey, AProgramThatFailsOrIsStoppedStillGetsItsTable) {
    const json failed = cli_json(on_program({"survey"}, {launch_of_adds(64), "exit:7"}), 1);
    EXPECT_EQ(failed["error"]["kind"], "program_failed");
    EXPECT_EQ(failed["program"]["exit_status"], 7);
    EXPECT_EQ(failed["kernels"].size(), 1);

    auto running =
        must(ChildProcess::start(cli_command(work, on_program({"survey", "--json"}, {launch_of_adds(64), "pause"}))));
    const auto deadline = Clock::now() + std::chrono::minutes(1);
    while (!contains(running.standard_error(), "paused"))
        ASSERT_EQ(running.wait(deadline, {}), ChildProcess::Event::output);
    running.signal_group(SIGINT);
    while (running.wait(deadline, {}) == ChildProcess::Event::output) {
    }
    const json stopped = json::parse(running.standard_output());
    EXPECT_EQ(stopped["program"]["stopped"], true);
    EXPECT_EQ(stopped["kernels"][0]["launches"], 1);
    EXPECT_TRUE(eventually([this] { return processes().empty(); }));
    EXPECT_EQ(cli_json({"survey", "--seconds", "0.1", "--", "sleep", "300"})["program"]["stopped"], true);
}

TEST_F(Survey, WhatIsMissingIsNamedBeforeTheProgramStarts) {
    const std::vector<std::string> touch{"survey", "--", "touch", "started"};
    EXPECT_THAT(cli_error({"survey"}, 2), HasSubstr("name the program after --"));
    write_script("app", "true");
    EXPECT_THAT(cli_error({"survey", "--", "app"}, 2), testing::EndsWith("write ./app"));
    EXPECT_THAT(cli_error({"survey", "--", "./app.cu"}, 2), testing::EndsWith("app.cu is not executable"));
    EXPECT_THAT(cli_error({"survey", "--cwd", "absent", "--", "true"}, 2), HasSubstr("there is no folder"));

    set_variable("FAKE_CUPTI_TAKEN", "1");
    EXPECT_THAT(cli_error(on_program({"survey"}, {launch_of_adds(64)}), 1),
                HasSubstr("CUPTI serves one tool at a time"));
    set_variable("WARPBENCH_CUPTI", work / "app.cu");
    EXPECT_THAT(cli_error(on_program({"survey"}, {launch_of_adds(64)}), 3),
                HasSubstr("missing_cupti: CUPTI cannot be loaded"));
    set_variable("WARPBENCH_CUPTI", "/absent");
    EXPECT_THAT(cli_error(touch, 3), testing::AllOf(testing::StartsWith("missing_cupti"),
                                                    HasSubstr("toolkits install 13.0 --package cuda-cupti")));
    set_variable("LD_LIBRARY_PATH", "");
    EXPECT_THAT(cli_error(touch, 3), testing::StartsWith("missing_gpu"));
    EXPECT_FALSE(is_file(work / "started"));
}

TEST_F(Survey, CuptiIsFoundAmongAPythonsPackagesAndCanBeInstalled) {
    const fs::path fake_cupti = stand_ins() / "libcuda.so.1";
    const auto installer =
        write_script("installer/micromamba",
                     fmt::format("echo \"$@\" > '{}/asked'\nmkdir -p \"$4/lib\"\nln -s '{}' \"$4/lib/libcupti.so.13\"",
                                 work.string(), fake_cupti.string()));
    set_variable("PATH", installer.parent_path().string() + ':' + outside.at("PATH"));
    const json installed = cli_json({"toolkits", "install", "13.0", "--package", "cuda-cupti"});
    EXPECT_TRUE(is_file(fs::path(installed["installed"].get<std::string>()) / "lib/libcupti.so.13"));
    EXPECT_THAT(must(read_file(work / "asked")), testing::EndsWith("-c conda-forge cuda-version=13.0 cuda-cupti\n"));

    set_variable("WARPBENCH_CUPTI", "");
    const fs::path packages = work / "venv/lib/python3.12/site-packages/nvidia/cu13/lib";
    must(make_folder(packages));
    fs::create_symlink(fake_cupti, packages / "libcupti.so.13");
    const auto python = write_script("venv/bin/python", "exec " + join_shell_words(program({launch_of_adds(64)})));
    EXPECT_EQ(cli_json({"survey", "--", python})["kernels"].size(), 1);
}

}  // namespace
}  // namespace warpbench::test
