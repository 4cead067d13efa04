#include "app/cli/cli.hpp"

namespace warpbench::test {
namespace {

using testing::AllOf;

class CliLaunchSite : public CliSandbox<> {
protected:
    void write_source(std::string_view configuration, std::string_view bounds = "") const {
        write("k.cu", fmt::format("__global__ void {} k(float* v) {{ v[threadIdx.x] = 1; }}\n"
                                  "void run(float* v, int n) {{ k<<<{}>>>(v); }}\n",
                                  bounds, configuration));
    }

    static std::vector<std::string> on_source(const std::string& command, std::vector<std::string> more = {}) {
        more.insert(more.begin(), {command, "k.cu", "--arch", "sm_90"});
        return more;
    }

    json block_origin(std::vector<std::string> more = {}) const {
        const json occupancy = cli_json(on_source("build", std::move(more)))["kernels"][0]["occupancy"];
        return occupancy.is_null() ? json("none") : occupancy["block_from"];
    }

    void write_launch(std::string_view more) const {
        write("k.warpbench.toml",
              fmt::format("[launch.a]\nkernel = 'k'\ngrid = 1\nblock = 256\nargs = [{{ u64 = 0 }}]\n{}", more));
    }
};

TEST_F(CliLaunchSite, RanksAfterWhatTheUserStatesAndBeforeAGuess) {
    write_source("1, 32");
    EXPECT_EQ(block_origin(), "source");
    EXPECT_THAT(cli(on_source("build")).output,
                AllOf(HasSubstr("Occupancy 50%"), HasSubstr("from the source: the launch at k.cu:2")));
    EXPECT_EQ(block_origin({"--block", "64"}), "user");
    write_source("1, 32, n");
    EXPECT_EQ(block_origin(), "none");
    EXPECT_EQ(block_origin({"--dynamic-shared", "1K"}), "source");
    write_source("1, 32", "__launch_bounds__(256)");
    EXPECT_EQ(block_origin(), "launch_bounds");

    write_source("1, 32");
    write_launch("guess = true");
    EXPECT_EQ(block_origin(), "source");
    write_launch("");
    EXPECT_EQ(block_origin(), "launch");
}

TEST_F(CliLaunchSite, ServesOnlyABudgetThatHasNoOtherBlock) {
    const auto passes = [this](const char* budget) {
        return cli(on_source("check", {"--budget", budget})).status.code;
    };
    write_source("1, 32");
    EXPECT_EQ(passes("occupancy=50%"), 0);
    EXPECT_EQ(passes("occupancy=75%"), 1);
    write_source("1, 32", "__launch_bounds__(256)");
    EXPECT_EQ(passes("occupancy=75%"), 0);
    write_source("1, 32");
    write_launch("guess = true");
    EXPECT_EQ(passes("occupancy=75%"), 0);
}

TEST_F(CliLaunchSite, IsNeverHeldAgainstABaseline) {
    write_source("1, 256");
    cli_json(on_source("check", {"--save-baseline", "plain.json"}));
    cli_json(on_source("check", {"--save-baseline", "budgeted.json", "--budget", "occupancy=10%"}));
    EXPECT_THAT(must(read_file(work / "budgeted.json")), HasSubstr("block_is_from_source"));
    for (const char* baseline : {"plain.json", "budgeted.json"}) {
        write_source("1, n");
        EXPECT_THAT(cli_json(on_source("check", {"--baseline", baseline})).at("unchecked").at("items"), IsEmpty());
        write_source("1, 32");
        EXPECT_THAT(cli_json(on_source("check", {"--baseline", baseline, "--budget", "occupancy=10%"}))
                        .at("unchecked")
                        .at("items"),
                    IsEmpty());
    }
}

TEST_F(CliLaunchSite, GivesEachPointOfASweepItsBlock) {
    write_source("1, THREADS");
    const json points = cli_json(on_source("sweep", {"--define", "THREADS=32,128"})).at("points");
    EXPECT_EQ(points.at(0)["kernels"][0]["block"], 32);
    EXPECT_EQ(points.at(1)["kernels"][0]["block"], 128);
}

TEST_F(CliLaunchSite, MendsTheGuessWhichStillMustBeAskedFor) {
    use_fake_gpu();
    const auto guess = [this](const fs::path& file) { return cli({"launch", file, "--arch", "sm_90"}).output; };
    const fs::path site = copy("tests/fixtures/launches/site.cu");
    EXPECT_THAT(guess(site), AllOf(HasSubstr("grid = [\"pitchA / 32\", \"pitchA / 32\"]\nblock = [32, 32]"),
                                   HasSubstr("grid = \"(no_of_people + 511) / 512\"\nblock = 512"),
                                   HasSubstr("count = \"no_of_people\"")));
    EXPECT_THAT(guess(copy("tests/fixtures/launches/fade.cu")),
                HasSubstr(R"toml(grid = ["cdiv(width, block_x)", "cdiv(height, block_y)"])toml"));
    EXPECT_THAT(cli_error({"run", site}, 2), HasSubstr("has no launch"));

    const fs::path fixed =
        write("fixed.cu", R"(__global__ void k(float* v, int n, float by, bool on) { v[n] *= by * on; }
        void run(float* v) { const int n = 5000; k<<<(n + 63) / 64, 64, 256>>>(v, n, 0.1f, false); })");
    EXPECT_THAT(guess(fixed), AllOf(HasSubstr("n = 5000"), HasSubstr("grid = 79\nblock = 64\ndynamic_shared = 256"),
                                    HasSubstr("f32 = 0.1 }"), HasSubstr("bool = false")));
}

}  // namespace
}  // namespace warpbench::test
