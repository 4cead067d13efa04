#include "app/cli/cli.hpp"
#include "harness/toolkits.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench::test {
namespace {

class CliTracedBudgets : public CliSandbox<> {
protected:
    static std::vector<std::string> check(const fs::path& file, const std::string& budget,
                                          std::vector<std::string> more = {}) {
        more.insert(more.begin(), {"check", file, "--arch", "sm_90", "--budget", budget});
        return more;
    }

    /// Requires that the one limit goes unchecked, which fails only under --strict, and returns the reason.
    std::string why_unchecked(std::vector<std::string> command) const {
        const json report = cli_json(command);
        EXPECT_EQ(report["limits_checked"], 0);
        EXPECT_EQ(report["unchecked"]["items"].size(), 1);
        EXPECT_EQ(report["traced_figures"].at(0)["value"], nullptr);
        EXPECT_THAT(cli(command).output, HasSubstr("no limit was checked; 1 figure went unchecked"));
        command.emplace_back("--strict");
        EXPECT_EQ(cli_json(command, 1)["error"]["kind"], "check_failed");
        return report["unchecked"]["items"].at(0)["message"];
    }

    static std::string launch(std::string_view name, int stride, std::string_view more = "grid = 4") {
        return fmt::format(
            "[launch.{}]\nkernel = 'k'\nblock = 64\n{}\n"
            "args = [{{ buffer = 'i32', count = 1073741824 }}, {{ i32 = {} }}]\n",
            name, more, stride);
    }

    const std::string strided_kernel =
        "__global__ void k(int* out, int stride) {\n"
        "    out[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = 1;\n}\n";
    const fs::path strided = write("k.cu", strided_kernel);
};

TEST_F(CliTracedBudgets, ABreachNamesItsLinesAndItsFindingInEachForm) {
    const fs::path file = copy("kernels/transpose.cu");
    copy("kernels/transpose.warpbench.toml");
    EXPECT_EQ(cli_json({"check", file, "--arch", "sm_90", "--strict"})["limits_checked"], 5);

    const std::string budget = "sector_waste=1.25,bank_waste=1.25";
    const json failures = cli_json(check(file, budget), 1)["failures"];
    ASSERT_EQ(failures.size(), 2);
    EXPECT_EQ(failures[0]["message"], "transpose_naive on sm_90: sector_waste 4.5, over the budget of 1.25");
    EXPECT_EQ(failures[0]["findings"].at(0)["id"], "uncoalesced-access");
    EXPECT_EQ(failures[1]["figure"], "bank_waste");
    EXPECT_EQ(failures[1]["value"], 16.5);
    EXPECT_EQ(failures[1]["limit"], 1.25);
    EXPECT_THAT(failures[1]["lines"].at(0)["text"].get<std::string>(), HasSubstr("= tile[threadIdx.x]"));

    const std::string finding = failures[0]["findings"].at(0)["message"];
    EXPECT_THAT(cli(check(file, budget)).output, HasSubstr(finding));
    const std::string markdown = cli(check(file, budget, {"--markdown"})).output;
    EXPECT_THAT(markdown,
                HasSubstr("| Sector waste | Bank waste | Hazards |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n"));
    EXPECT_THAT(markdown, HasSubstr("**16.5 > 1.25**"));
    EXPECT_THAT(markdown, HasSubstr("- line 15: "));
}

TEST_F(CliTracedBudgets, EveryConfirmedLaunchIsHeldAndNoGuess) {
    write("k.warpbench.toml", launch("dense", 1) + launch("guessed", 8, "grid = 4\nguess = true"));
    EXPECT_EQ(cli_json(check(strided, "sector_waste=1", {"--strict"}))["limits_checked"], 1);

    write("k.warpbench.toml", launch("dense", 1) + launch("sparse", 2));
    const json report = cli_json(check(strided, "sector_waste=1"), 1);
    EXPECT_EQ(report["limits_checked"], 2);
    ASSERT_EQ(report["failures"].size(), 1);
    EXPECT_EQ(report["failures"][0]["launch"], "sparse");

    write("k.warpbench.toml", launch("guessed", 8, "grid = 4\nguess = true"));
    EXPECT_THAT(why_unchecked(check(strided, "sector_waste=1")), HasSubstr("no confirmed launch"));
}

TEST_F(CliTracedBudgets, ASiteOrABlockServesOnlyWhereNoGuessDecides) {
    EXPECT_THAT(why_unchecked(check(strided, "sector_waste=1", {"--block", "64"})),
                HasSubstr("no launch gives its grid and its argument stride"));

    write("k.cu", strided_kernel + "void run(int* out) { k<<<4, 64>>>(out, 2); }\n");
    EXPECT_EQ(cli_json(check(strided, "sector_waste=1"), 1)["failures"].at(0)["value"], 2);
    EXPECT_THAT(why_unchecked(check(strided, "hazards=0")), HasSubstr("the sizes of its buffers"));

    write("k.cu", "__global__ void k(int* out) { out[2 * threadIdx.x] = 1; }\n");
    EXPECT_EQ(cli_json(check(strided, "sector_waste=1", {"--block", "64"}), 1)["failures"].at(0)["value"], 2);
}

TEST_F(CliTracedBudgets, AProvenHazardFailsThoughNotAllWereLookedFor) {
    write("k.cu",
          "__global__ void k(int* out) {\n    __shared__ int s[64];\n    s[threadIdx.x] = out[threadIdx.x];\n"
          "    out[threadIdx.x] = s[63 - threadIdx.x];\n}\n");
    const json failure = cli_json(check(strided, "hazards=0", {"--block", "64"}), 1)["failures"].at(0);
    EXPECT_EQ(failure["value"], 1);
    EXPECT_EQ(failure["findings"].at(0)["id"], "shared-race");
    EXPECT_EQ(failure["lines"].size(), 2);
    EXPECT_THAT(why_unchecked(check(strided, "hazards=1", {"--block", "64"})), HasSubstr("no launch gives"));
}

TEST_F(CliTracedBudgets, WhatATraceCannotVouchForGoesUnchecked) {
    write("k.warpbench.toml", launch("huge", 1, "grid = 16000000"));
    EXPECT_THAT(why_unchecked(check(strided, "hazards=0")), HasSubstr("warps were traced"));
    EXPECT_EQ(cli_json(check(strided, "sector_waste=1"))["traced_figures"].at(0)["scaled"], true);

    write("k.warpbench.toml", launch("small", 1));
    write("k.cu", "__global__ void k(int* out, int stride) { out[out[threadIdx.x]] = stride; }\n");
    for (const char* budget : {"sector_waste=100", "hazards=0"})
        EXPECT_THAT(why_unchecked(check(strided, budget)), HasSubstr("depend on data"));
    EXPECT_EQ(cli_json(check(strided, "bank_waste=1", {"--strict"}))["limits_checked"], 1);
}

TEST_F(CliTracedBudgets, WithNoDisassemblerNothingIsSaidToHold) {
    set_variable("WARPBENCH_TOOLKITS", link_toolkit(toolkit(), root / "bare"));
    write("k.warpbench.toml", launch("dense", 1));
    EXPECT_THAT(why_unchecked(check(strided, "hazards=0")), HasSubstr("nvdisasm"));
}

TEST_F(CliTracedBudgets, OtherBudgetsTraceNothing) {
    write("k.warpbench.toml", launch("sparse", 8));
    EXPECT_THAT(cli_json(check(strided, "spills=0", {"--strict"}))["traced_figures"], IsEmpty());
    EXPECT_THAT(cli(check(strided, "spills=0")).output, Not(HasSubstr("waste")));
}

TEST_F(CliTracedBudgets, ALimitThatMeansNothingIsRefused) {
    for (const char* budget : {"sector_waste=0.5", "bank_waste=25%", "bank_waste=inf"})
        EXPECT_THAT(cli_error(check(strided, budget), 2), HasSubstr("is not a ratio to the ideal"));
    EXPECT_THAT(cli_error(check(strided, "hazards=-1"), 2), HasSubstr("is not a count"));
}

TEST_F(CliTracedBudgets, TheSampleOfTheProjectFileIsReadWhole) {
    copy("tests/fixtures/formats/sample.cu");
    const fs::path project = copy("tests/fixtures/formats/project-traced-budgets.v1.warpbench.toml");
    const json report = cli_json({"check", project, "--arch", "sm_90", "--kernel", "gemv"});
    std::vector<std::string> figures;
    std::ranges::transform(report["traced_figures"], std::back_inserter(figures),
                           [](const json& each) { return each["figure"].get<std::string>(); });
    EXPECT_THAT(figures, ElementsAre("sector_waste", "bank_waste", "hazards"));
}

TEST_F(CliTracedBudgets, StoresThatAgreeTheFirstTimeAreStillARaceLater) {
    write("k.cu", R"(__global__ void k(int* out, int) {
    __shared__ volatile int last;
    last = blockIdx.x * threadIdx.x;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = last;
})");
    write("k.warpbench.toml", launch("one", 1, "grid = 1"));
    EXPECT_EQ(cli_json(check(strided, "hazards=0", {"--strict"}))["limits_checked"], 1);
    write("k.warpbench.toml", launch("two", 1, "grid = 2"));
    EXPECT_EQ(cli_json(check(strided, "hazards=0"), 1)["failures"].at(0)["findings"].at(0)["id"], "shared-race");
}

TEST_F(CliTracedBudgets, RacesGoUncheckedAmongTooManyAccessesWithNoBarrier) {
    write("k.cu", R"(__global__ void k(int* out, int rounds) {
    __shared__ volatile int words[65];
    if (threadIdx.x == 0) words[64] = 1;
    int sum = 0;
    for (int i = 0; i < rounds; ++i) sum += words[threadIdx.x];
    out[threadIdx.x] = threadIdx.x < 32 ? sum : sum + words[64];
})");
    write("k.warpbench.toml", launch("short", 10, "grid = 1"));
    EXPECT_EQ(cli_json(check(strided, "hazards=0"), 1)["failures"].size(), 1);
    write("k.warpbench.toml", launch("long", 110'000, "grid = 1"));
    EXPECT_THAT(why_unchecked(check(strided, "hazards=0")), HasSubstr("after 100,000 shared accesses with no barrier"));
}

}  // namespace
}  // namespace warpbench::test
