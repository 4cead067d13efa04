// These need an NVIDIA GPU, and are skipped without one.

#include "app/cli/cli.hpp"
#include "launch/runner_client.hpp"

namespace warpbench::test {
namespace {

class RealTune : public CliSandbox<> {
protected:
    void SetUp() override {
        use_real_gpu();
        const auto found = RunnerClient().probe();
        if (!found && found.error().kind == ErrorKind::missing_gpu) GTEST_SKIP() << found.error().message;
    }
};

TEST_F(RealTune, FasterPointsThatAreWrongOrFaultAreListedAndDoNotWin) {
    write("k.cu", R"(enum Way { right, skipping, straying };
template <typename T, int EACH, Way WAY>
__global__ void scale(const T* in, T* out, const int* far, int n) {
    for (int i = 0; i < (WAY == right ? EACH : 1); ++i) {
        const int at = blockIdx.x * blockDim.x * EACH + i * blockDim.x + threadIdx.x;
        if (at < n) out[at + (WAY == straying ? (long long)far[0] << 12 : 0)] = 2 * in[at];
    }
})");
    write("k.warpbench.toml", R"toml(instances = ["scale<float, 1, right>"]
[params]
N = "1 << 24"
[launch.l]
kernel = "scale"
grid = "cdiv(N, block_size * EACH)"
block = 32
args = [
  { buffer = "T", count = "N", fill = "random" },
  { buffer = "T", count = "N", output = true },
  { buffer = "i32", count = 1, value = 1000000000 },
  { i32 = "N" },
]
)toml");
    const json report = cli_json({"tune", "k.cu", "--template", "EACH=4,8", "--template", "WAY=right,skipping,straying",
                                  "--block", "128,256", "--budget-seconds", "600"});
    ASSERT_EQ(report["points"].size(), 13);
    EXPECT_EQ(report["best"]["template"]["WAY"], "right");
    EXPECT_LT(report["timing"]["ratio_high"].get<double>(), 0.9);
    for (const json& point : report["points"]) {
        if (point["template"]["WAY"] == "straying") {
            EXPECT_EQ(point["status"], "kernel_fault");
        } else if (point["template"]["WAY"] == "skipping") {
            EXPECT_EQ(point["measurements"][0]["differs_from"], "the start");
        }
    }
}

TEST_F(RealTune, TheExampleGetsAProvedWinner) {
    const json report = cli_json({"tune", source_path("kernels/sgemm.cu"), "--param", "N=2048", "--max-points", "30",
                                  "--budget-seconds", "600"});
    EXPECT_THAT(column(report["points"], "/status"), testing::Each(json("ok")));
    EXPECT_EQ(report["best"]["timing"]["outputs"]["status"], "match");
}

}  // namespace
}  // namespace warpbench::test
