// What a connection does about machines and prefixes that fall short. The prefixes are scripts on this machine.

#include "app/cli/cli.hpp"
#include "launch/runner_client.hpp"
#include "parse/binary/glibc_version.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class FarMachine : public CliSandbox<> {
protected:
    FarMachine() { use_fake_profiler(); }

    static std::string failure_through(const std::string& prefix, const std::string& runner = "") {
        RunnerClient client;
        client.choose({must(make_connection("far", prefix, runner))});
        return error_of(client.probe());
    }

    /// Returns a prefix on whose machine `getconf` is this script.
    std::string with_getconf(std::string_view body) const {
        write_script("far/getconf", body);
        return fmt::format("env PATH={}/far:/usr/bin:/bin", work.string());
    }
};

TEST_F(FarMachine, APrefixThatWithholdsInputIsToldWhichOptionToChange) {
    for (const char* tool : {"docker", "podman", "kubectl", "ssh", "sudo", "boxed"})
        write_script(fs::path("bin") / tool, "echo 'A banner'; exec sh </dev/null");
    const auto failure = [this](std::string_view prefix) {
        return failure_through(fmt::format("{}/bin/{}", work.string(), prefix));
    };
    EXPECT_THAT(failure("docker exec box"), HasSubstr("write `docker exec -i` in the prefix"));
    EXPECT_THAT(failure("docker run --rm --init --gpus all image"), HasSubstr("write `docker run -i`"));
    EXPECT_THAT(failure("podman exec --interactive=false box"), HasSubstr("write `podman exec -i`"));
    EXPECT_THAT(failure("kubectl -n lab exec pod --"), HasSubstr("write `kubectl exec -i`"));
    EXPECT_THAT(failure("sudo -i docker container exec box"), HasSubstr("write `docker exec -i`"));
    EXPECT_THAT(failure("ssh -i key far 'docker exec box'"), HasSubstr("write `docker exec -i`"));
    EXPECT_THAT(failure("ssh -n far docker exec -i box"), HasSubstr("take -n out"));
    for (const char* prefix : {"boxed", "docker exec -i box", "kubectl exec --stdin pod --"})
        EXPECT_THAT(failure(prefix), HasSubstr("must run the command after it, and pass standard input on")) << prefix;

    write_script("bin/docker", "exec sh <&-");
    cli_json({"gpus", "add", "box", "bin/docker exec box"});
    EXPECT_THAT(cli_error({"gpus", "test", "box"}, 3), HasSubstr("write `docker exec -i`"));
    // With -t, the shell has a terminal on which nothing is ever typed.
    write_script("bin/docker", "exec sleep 100");
    EXPECT_THAT(cli_error({"gpus", "test", "box", "--wait", "1"}, 3), HasSubstr("write `docker exec -i`"));
    write_script("bin/docker", "echo 'No such container' >&2; exit 1");
    EXPECT_THAT(cli_error({"gpus", "test", "box"}, 3), testing::EndsWith("No such container"));
}

TEST_F(FarMachine, GpusTestReadsWhatTheRunnerNeedsFromItsFile) {
    const auto versions =
        must(run_command({find_program("readelf").value(), {"--version-info", local_runner().program}})).output;
    const std::string needed = newest_glibc_in(versions).value().name();
    cli_json({"gpus", "add", "far", "env"});
    EXPECT_EQ(cli_json({"gpus", "test", "far"}).at("runner_glibc"), needed);
    EXPECT_THAT(cli({"gpus", "test", "far"}).output, HasSubstr("warpbench-runner needs glibc " + needed));
    cli_json({"gpus", "add", "far", "false"});
    EXPECT_EQ(cli_json({"gpus", "test", "far"}, 3).at("runner_glibc"), needed);
    cli_json({"gpus", "add", "far", "env", "--runner", local_runner().program});
    EXPECT_FALSE(cli_json({"gpus", "test", "far"}).contains("runner_glibc"));

    EXPECT_EQ(newest_glibc_in("GLIBC_2.9 GLIBC_2.17 GLIBC_2.2.5 GLIBC_PRIVATE GLIBCXX_3.4"), (GlibcVersion{2, 17}));
    EXPECT_EQ(glibc_needed_by("#!/bin/sh GLIBC_2.17"), std::nullopt);
}

TEST_F(FarMachine, AMachineWithoutTheRightCLibraryIsNamedAsTheCause) {
    const auto too_new = write_script("runner", R"(echo "libc.so.6: version \`GLIBC_2.27' not found" >&2; exit 1)");
    EXPECT_THAT(failure_through(with_getconf("echo glibc 2.17"), too_new),
                HasSubstr("glibc is too old: it has 2.17, and this runner needs 2.27. Build warpbench-runner there"));

    // As on Alpine, this runner's loader is missing.
    const auto without_loader = write("no loader", "#!/lib/absent-loader.so\n");
    RunnerClient client({without_loader});
    client.choose({must(make_connection("far", with_getconf("exit 1"), ""))});
    EXPECT_THAT(error_of(client.probe()), HasSubstr("seems to have no glibc"));
    EXPECT_THAT(failure_through(with_getconf("exit 1"), "/absent"), Not(HasSubstr("glibc")));
}

/// Runs programs under the loader and the libraries of the sysroot that the runner was built against.
class OldGlibc : public FarMachine {
protected:
    void SetUp() override {
        if (std::string_view(GLIBC_ROOT).empty()) GTEST_SKIP() << "this build has no WARPBENCH_SYSROOT";
    }

    fs::path on_old_glibc(const fs::path& program) const {
        return write_script("old-" + program.filename().string(),
                            fmt::format(R"(exec '{}' --inhibit-cache --library-path '{}':"$LD_LIBRARY_PATH" '{}')",
                                        loader.string(), loader.parent_path().string(), program.string()));
    }

    const fs::path loader = fs::path(GLIBC_ROOT) / "lib64/ld-2.28.so";
};

TEST_F(OldGlibc, TheRunnerTimesAndProfiles) {
    const fs::path runner = on_old_glibc(local_runner().program);
    // A runner that was started through the loader takes the loader for its own file.
    set_variable(
        "WARPBENCH_NCU",
        write_script("ncu", fmt::format(R"(exec bash -c 'exec "$0" "${{@/#*ld-2.28.so/{}}}"' '{}' "$@")",
                                        runner.string(), source_path("tests/fake_driver/fake_ncu.sh").string())));
    RunnerClient client({runner});
    const MeasureRequest request{.sides = {{.cubin = ".entry", .launch = {"_Z6paddedv"}}}, .samples = 3};
    EXPECT_EQ(must(client.measure(request)).series.at(0).samples_us.at(0).size(), 3);

    const auto running = processes_by_id();
    ASSERT_EQ(running.size(), 1);
    const std::string mapped = read_stream(fmt::format("/proc/{}/maps", running.begin()->first));
    EXPECT_THAT(mapped, testing::AllOf(HasSubstr("/libc-2.28.so"), HasSubstr("/libcuda.so")));
    EXPECT_THAT(mapped, Not(HasSubstr("-linux-gnu/lib")));

    EXPECT_EQ(must(client.profile({request})).report, "padded");
}

TEST_F(OldGlibc, TheWatchdogsThreadEndsAKernelThatHangs) {
    RunnerClient client({on_old_glibc(local_runner().program)});
    EXPECT_THAT(error_of(client.measure({.sides = {{.cubin = ".entry", .launch = {"hangs"}}}, .timeout_s = 0.3})),
                HasSubstr("kernel_timeout"));
}

TEST_F(OldGlibc, AnExceptionIsCaught) {
    auto runner = must(ChildProcess::start({on_old_glibc(local_runner().program)}));
    // This frame holds the number 1, which makes the JSON library throw.
    runner.send(std::string("WARP\1\0\0\0\0\0\0\0\1", 13));
    while (runner.wait(Clock::now() + std::chrono::minutes(1), {}) == ChildProcess::Event::output) {
    }
    EXPECT_THAT(runner.standard_output(), HasSubstr("a message is damaged: [json.exception"));
    EXPECT_EQ(runner.finish().code, 2);
}

TEST_F(OldGlibc, AProgramOfThisMachineIsRefusedWithBothVersions) {
    const fs::path program = find_program("true").value();
    const GlibcVersion needed = glibc_needed_by(must(read_file(program))).value();
    if (needed <= GlibcVersion{2, 28}) GTEST_SKIP() << "this machine's glibc is as old as the sysroot's";
    EXPECT_THAT(failure_through(with_getconf("echo glibc 2.28"), on_old_glibc(program)),
                HasSubstr(fmt::format("it has 2.28, and this runner needs {}. The runner of Warpbench's packages",
                                      needed.name())));
}

}  // namespace
}  // namespace warpbench::test
