#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class CliTracedGuess : public CliSandbox<> {
protected:
    void write_kernel(std::string_view statement) const {
        write("k.cu", fmt::format("__global__ void k(const float* in, float* out, int n) {{\n"
                                  "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n    if (i < n) {};\n}}\n",
                                  statement));
    }

    CommandResult guess_for(std::string_view statement) const {
        write_kernel(statement);
        return cli({"launch", "k.cu", "--arch", "sm_90"});
    }
};

TEST_F(CliTracedGuess, ABufferGrowsInTermsOfTheGuessedSizes) {
    const std::string halo = guess_for("out[i] = in[i] + in[i + 2]").output;
    EXPECT_THAT(halo, HasSubstr(R"("in", buffer = "f32", count = "n + 2")"));
    EXPECT_THAT(halo, HasSubstr(R"("out", buffer = "f32", count = "n",)"));
    EXPECT_THAT(guess_for("out[3 * i] = in[i]").output, HasSubstr(R"("out", buffer = "f32", count = "3 * n")"));
    EXPECT_THAT(guess_for("out[i] = in[2 * i + 4]").output, HasSubstr(R"(count = "2 * n + 3")"));
}

TEST_F(CliTracedGuess, AMendedGuessHasNoHazardOnceItIsConfirmed) {
    write_kernel("out[3 * i] = in[i + 1]");
    EXPECT_THAT(cli_error({"run", "k.cu", "--arch", "sm_90"}, 2), HasSubstr(R"(count = "3 * n")"));
    write("k.warpbench.toml", replace_all(cli({"launch", "k.cu", "--arch", "sm_90"}).output, "guess = true", ""));
    EXPECT_EQ(cli_json({"check", "k.cu", "--arch", "sm_90", "--budget", "hazards=0", "--strict"})["limits_checked"], 1);
}

TEST_F(CliTracedGuess, WithNoDisassemblerTheGuessStays) {
    set_variable("WARPBENCH_TOOLKITS", link_toolkit(toolkit(), root / "bare"));
    EXPECT_THAT(guess_for("out[3 * i] = in[i]").output, HasSubstr(R"("out", buffer = "f32", count = "n",)"));
}

TEST_F(CliTracedGuess, WhatNoCountCanMendIsSaid) {
    EXPECT_THAT(guess_for("out[i] = in[i - 1]").errors, HasSubstr("4 bytes before the start of buffer 'in'"));
    const CommandResult huge = guess_for("out[i] = in[i * 4096L]");
    EXPECT_THAT(huge.errors, HasSubstr("bytes of buffer 'in', and a guess stops at 4 GiB; correct the launch's sizes"));
    EXPECT_THAT(huge.output, HasSubstr(R"("in", buffer = "f32", count = "n",)"));
}

}  // namespace
}  // namespace warpbench::test
