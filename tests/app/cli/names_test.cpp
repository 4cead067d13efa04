#include "app/cli/cli.hpp"
#include "support/text.hpp"

#include <set>

namespace warpbench::test {
namespace {

class CliNames : public CliSandbox<> {
protected:
    json build(const fs::path& file, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"build", file.string()});
        return cli_json(std::move(more));
    }

    static std::set<std::string> stable_names(const json& report) {
        std::set<std::string> names;
        for (const json& kernel : report.at("kernels")) names.insert(kernel.at("stable_name").get<std::string>());
        return names;
    }

    /// The first column of the table of kernels.
    std::vector<std::string> printed_names(const fs::path& file) const {
        const std::string output = cli({"build", file, "--arch", "sm_90"}).output;
        std::vector<std::string> names;
        for (const auto line : split_lines(before(after(output, "Code\n"), "\n\n")))
            names.emplace_back(before(line, "  "));
        return names;
    }

    fs::path other_checkout(const fs::path& file) const {
        return write("elsewhere" / file.filename(), must(read_file(file)));
    }

    const fs::path pid = copy("tests/fixtures/names/pid.cu");
};

TEST_F(CliNames, AStableNameIsTheSameAcrossCheckoutsTargetsToolkitsAndLinkage) {
    const auto lambda = copy("tests/fixtures/names/lambda.cu");
    for (const fs::path& file : {pid, lambda}) {
        const json here = build(file, {"--arch", "sm_90", "--flags=--extended-lambda"});
        const json there = build(other_checkout(file),
                                 {"--arch", "sm_80", "--toolkit", "12.4", "--flags=--extended-lambda -rdc=true"});
        EXPECT_EQ(stable_names(here).size(), here["kernels"].size());
        EXPECT_EQ(stable_names(here), stable_names(there));
    }
    EXPECT_THAT(stable_names(build(pid)), ElementsAre("clear(float*)", "void map<&poly>(float*)"));
}

TEST_F(CliNames, ABaselineFindsAKernelWhoseSymbolHoldsAPathAndAProcess) {
    cli_json({"check", pid, "--arch", "sm_90", "--save-baseline", "base.json"});
    // The same baseline as a release without stable names wrote it.
    json old = json::parse(must(read_file(work / "base.json")));
    for (json& kernel : old["points"][0]["kernels"]) {
        ASSERT_EQ(kernel.erase("stable_name"), 1);
        kernel["short_name"] = after(before(kernel["display_name"].get<std::string>(), "("), "void ");
    }
    write("old.json", old.dump());
    for (const fs::path& file : {pid, other_checkout(pid)}) {
        for (const char* baseline : {"base.json", "old.json"}) {
            EXPECT_EQ(cli_json({"check", file, "--baseline", baseline, "--strict"})["passed"], true);
            const json worse = cli_json({"check", file, "--baseline", baseline, "--define", "TERMS=24"}, 1);
            EXPECT_EQ(worse["failures"][0]["stable_name"], "void map<&poly>(float*)");
        }
    }
}

TEST_F(CliNames, ABaselineFindsAKernelWhoseSymbolHoldsALibrarysVersion) {
    const auto file = copy("tests/fixtures/checks/cubk.cu");
    cli_json({"check", file, "--arch", "sm_90", "--toolkit", "12.4", "--save-baseline", "base.json"});
    const json worse =
        cli_json({"check", file, "--baseline", "base.json", "--toolkit", "13.0", "--define", "N=100"}, 1);
    EXPECT_EQ(worse["failures"][0]["stable_name"], "void reduce<cub::Tag>(float*, int)");
    EXPECT_EQ(worse["unchecked"]["kernels"], 0);
}

TEST_F(CliNames, EveryPrintedNameIsDistinctAndIsAccepted) {
    for (const fs::path& file : {pid, copy("tests/fixtures/names/twins.cu"), copy("tests/fixtures/names/long.cu")}) {
        const json all = build(file, {"--arch", "sm_90"})["kernels"];
        const auto names = printed_names(file);
        ASSERT_EQ(names.size(), all.size());
        for (std::size_t i = 0; i < names.size(); ++i) {
            EXPECT_THAT(names[i], Not(HasSubstr("_Z")));
            const json one = build(file, {"--arch", "sm_90", "--kernel", names[i]})["kernels"];
            ASSERT_EQ(one.size(), 1) << names[i];
            EXPECT_EQ(one[0]["stable_name"], all[i]["stable_name"]);
        }
    }
    EXPECT_THAT(printed_names(work / "twins.cu"),
                ElementsAre(HasSubstr("depth_of_the_pipeline<2>"), HasSubstr("depth_of_the_pipeline<3>")));
}

TEST_F(CliNames, AStoredLaunchLastsAndSoDoesOneThatHoldsAProcess) {
    cli_json({"launch", pid, "--arch", "sm_90", "--kernel", "map", "--save"});
    const std::string project = must(read_file(work / "pid.warpbench.toml"));
    EXPECT_THAT(project, HasSubstr("kernel = \"map<&poly>\""));

    const auto moved = other_checkout(pid);
    for (const char* name : {"map<&poly>", "map<&_INTERNAL_1e9fd577_6_pid_cu_ce0193df_9827::poly>",
                             "_Z3mapIXadL_ZN41_INTERNAL_1e9fd577_6_pid_cu_ce0193df_98274polyEfEEEvPf"}) {
        // A launch that is still marked as a guess would rank after the launch site.
        write("elsewhere/pid.warpbench.toml",
              replace_all(replace_all(project, "guess = true", ""), "map<&poly>", name));
        const json kernel = build(moved, {"--arch", "sm_90", "--kernel", name})["kernels"][0];
        EXPECT_EQ(kernel["occupancy"]["block_from"], "launch") << name;
    }
}

TEST_F(CliNames, ASweepsHashesFollowTheDataThatAKernelReads) {
    const auto file = write("data.cu", R"(__constant__ int table[2] = {1, VALUE};
__global__ void reads(int* p) { *p = table[*p]; }
__global__ void plain(int* p) { *p = 1; }
)");
    const json points = cli_json({"sweep", file, "--arch", "sm_90", "--define", "VALUE=2,3"})["points"];
    for (const char* hash : {"code_hash", "ptx_hash"}) {
        EXPECT_NE(points[0]["kernels"][0][hash], points[1]["kernels"][0][hash]) << hash;
        EXPECT_EQ(points[0]["kernels"][1][hash], points[1]["kernels"][1][hash]) << hash;
    }
}

TEST_F(CliNames, InstancesOnOneLineAllGetTheirFindings) {
    const json kernels = build(copy("tests/fixtures/names/wrap.cu"), {"--arch", "sm_90"})["kernels"];
    ASSERT_EQ(kernels.size(), 3);
    for (const json& kernel : kernels) {
        ASSERT_EQ(kernel["findings"].size(), 1) << kernel["stable_name"];
        EXPECT_EQ(kernel["findings"][0]["line"], 1);
    }
}

}  // namespace
}  // namespace warpbench::test
