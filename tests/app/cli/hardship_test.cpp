#include "app/cli/cli.hpp"
#include "support/text.hpp"
#include "user/settings.hpp"

#include <future>

namespace warpbench::test {
namespace {

using CliHardship = CliSandbox<>;

TEST_F(CliHardship, AFullDiskIsAvoidedOrNamed) {
    // Mounts that only this command sees.
    const auto with_full = [this](const std::string& folders) {
        const auto script = fmt::format(
            R"(for f in {}; do mount -t tmpfs -o size=4k full "$f" || exit 77; done; [ -f "$1" ] || exit 77; exec "$0" build "$1")",
            folders);
        return must(run_command({"/usr/bin/unshare",
                                 {"--map-root-user", "--mount", "sh", "-c", script, cli_command(work, {}).program,
                                  source_path("kernels/spills.cu")},
                                 work},
                                {.deadline = Clock::now() + std::chrono::minutes(5)}));
    };
    const auto avoided = with_full(R"("$TMPDIR" "$XDG_CACHE_HOME")");
    if (avoided.status.code == 77 || avoided.errors.starts_with("unshare:")) GTEST_SKIP() << avoided.errors;
    EXPECT_TRUE(avoided.ok()) << avoided.describe();
    const auto named = with_full("/tmp /var/tmp /dev/shm");
    if (named.status.code == 77) GTEST_SKIP() << "the checkout is in a temporary folder";
    EXPECT_EQ(named.status.code, 4);
    EXPECT_EQ(named.errors, "warpbench-cli: the disk that holds /tmp is full. Free some space there\n");
}

TEST_F(CliHardship, DamagedSettingsAreNamedOnceAndLeftAlone) {
    const std::string damaged = R"({"version": 1, "trusted_folders": 7})";
    write(settings_path(), damaged);
    write("k.cu", "__global__ void k() {}");

    const auto doctor = cli_json({"doctor"});
    const auto is_about_them = [](const json& item) {
        return contains(item["message"].get<std::string>(), "is damaged");
    };
    EXPECT_EQ(std::ranges::count_if(doctor["checks"], is_about_them), 1);
    EXPECT_THAT(cli_error({"build", "k.cu"}, 2), HasSubstr("settings.json is damaged"));
    EXPECT_THAT(cli_error({"gpus", "add", "lab", "ssh lab"}, 2), HasSubstr("settings.json is damaged"));
    EXPECT_THAT(cli({"--complete", "build", "k.cu", "--toolkit", ""}).output, HasSubstr("13.0"));
    EXPECT_EQ(must(read_file(settings_path())), damaged);
}

TEST_F(CliHardship, CopiesThatChangeTheSettingsAtOnceKeepAllChanges) {
    constexpr std::size_t copies = 12;
    std::vector<std::future<CommandResult>> runs;
    runs.reserve(copies);
    for (std::size_t i = 0; i < copies; ++i)
        runs.push_back(
            std::async(std::launch::async, [this, i] { return cli({"gpus", "add", fmt::format("g{}", i), "env"}); }));
    for (auto& run : runs) EXPECT_TRUE(run.get().ok());
    EXPECT_EQ(must(load_settings()).gpu_connections.size(), copies);
}

TEST_F(CliHardship, AKillInTheMiddleOfAWriteLeavesTheOldFileAndNothingElse) {
    // A file that holds no results would be refused before any write.
    const std::string old = must(read_file(source_path("tests/fixtures/formats/results.v1.json")));
    const fs::path results = write("out/r.json", old);
    // The signal for a file that grows past its limit ends the process as a kill would.
    const auto killed =
        must(run_command({"/bin/sh",
                          {"-c", R"(ulimit -c 0; ulimit -f 1; exec "$0" results "$1" -o out/r.json)",
                           cli_command(work, {}).program, source_path("kernels/gemv.caps.results.json")},
                          work}));
    EXPECT_EQ(killed.status.signal, SIGXFSZ) << killed.describe();
    EXPECT_EQ(must(read_file(results)), old);
    EXPECT_THAT(list_folder(work / "out"), ElementsAre(results));
}

TEST_F(CliHardship, SignalsThatTheCallerIgnoresChangeNothing) {
    const auto ignoring_signals = [this](const std::string& source) {
        return must(run_command(
            {"/usr/bin/env", {"--ignore-signal=CHLD,PIPE,XFSZ", cli_command(work, {}).program, "build", source}, work},
            {.deadline = Clock::now() + std::chrono::minutes(5)}));
    };
    const auto built = ignoring_signals(write("good.cu", "__global__ void k() {}\n"));
    EXPECT_TRUE(built.ok()) << built.describe();
    const auto failed = ignoring_signals(write("bad.cu", "#error stop here\n__global__ void k() {}\n"));
    EXPECT_EQ(failed.status.code, 1) << failed.describe();
}

}  // namespace
}  // namespace warpbench::test
