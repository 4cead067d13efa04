#include "app/cli/cli.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class CliHunks : public CliSandbox<> {
protected:
    using Edits = std::vector<std::pair<std::string, std::string>>;

    json compare_edited(const std::string& source, const Edits& edits, std::vector<std::string> more = {}) const {
        std::string edited = source;
        for (const auto& [from, to] : edits) edited = replace_all(edited, from, to);
        more.insert(more.begin(), {"compare", write("a.cu", source), write("b.cu", edited)});
        return cli_json(std::move(more));
    }

    /// For each cause of an effect, the first line in B of each of its hunks.
    static std::vector<std::vector<int>> lines_behind(const json& report, const std::string& effect) {
        std::vector<std::vector<int>> found;
        for (const json& cause : report.at("pairs").at(0).at("causes")) {
            if (std::ranges::count(cause.at("explains").get<std::vector<std::string>>(), effect) == 0) continue;
            found.emplace_back();
            for (const json& hunk : cause.at("hunks")) found.back().push_back(hunk.at("b").at("line"));
        }
        return found;
    }

    const std::string scaling_ = R"(__global__ void k(float* x, float* y) {
  const int i = threadIdx.x;
  float sum = x[i];
  // Scale it.
  sum = sum * 0.3f;
  __syncwarp();
  y[i] = sum + 1.0f;
}
)";
};

TEST_F(CliHunks, TheOneThatMattersIsFoundAndTheEditStaysOneChangeForScripts) {
    const json report =
        compare_edited(scaling_, {{"0.3f", "0.3"}, {"1.0f", "2.0f"}, {"Scale it", "Weigh it"}, {"x[i]", "x[i + 32]"}});
    EXPECT_EQ(report["changes"], json::parse(R"([{"kind": "source", "a": "a.cu", "b": "b.cu"}])"));
    EXPECT_EQ(report["hunks"].size(), 3U);
    EXPECT_THAT(lines_behind(report, "fp64"), ElementsAre(ElementsAre(5)));
    const json& pair = report["pairs"][0];
    EXPECT_EQ(pair["causes"].at(0)["changes"], report["changes"]);
    EXPECT_THAT(pair["answer"].get<std::string>(), HasSubstr("The cause is the change on line 5 alone"));
    EXPECT_THAT(cli({"compare", "a.cu", "b.cu"}).output,
                HasSubstr("Not needed to reproduce those: the changes on lines 3 and 7."));
}

TEST_F(CliHunks, CommentsAndLayoutNeedNoBuild) {
    const json report = compare_edited(scaling_, {{"0.3f", "0.3"},
                                                  {"// Scale it.", "/* Scale\n\n it. */"},
                                                  {"  y[i] = sum + 1.0f;", "y[i] = sum + 1.0f; // \""}});
    EXPECT_THAT(lines_behind(report, "fp64"), ElementsAre(ElementsAre(7)));
    EXPECT_EQ(report["builds_for_causes"], 0);
}

TEST_F(CliHunks, ThoseThatBuildOnlyTogetherAreBlamedOrClearedTogether) {
    const json report = compare_edited(scaling_, {{"const int i = threadIdx.x;", "const int lane = threadIdx.x;"},
                                                  {"[i]", "[lane]"},
                                                  {"__global__", "#define THIRD 0.3\n__global__"},
                                                  {"0.3f", "THIRD"}});
    EXPECT_THAT(lines_behind(report, "fp64"), ElementsAre(ElementsAre(1, 6)));
    EXPECT_EQ(report["pairs"][0]["harmless_hunks"].size(), 3U);
    EXPECT_THAT(report["caveats"], IsEmpty());
}

TEST_F(CliHunks, AHunkMayMatterOnlyWithAFlag) {
    const json report = compare_edited("#ifndef THIRD\n#define THIRD 0.3f\n#endif\n" + scaling_,
                                       {{"* 0.3f", "* THIRD"}, {"1.0f", "2.0f"}}, {"--b-flags=-DTHIRD=0.3"});
    EXPECT_THAT(report["pairs"][0]["answer"].get<std::string>(),
                HasSubstr("The cause is -DTHIRD=0.3 and the change on line 8 together"));
}

TEST_F(CliHunks, WhatOnlyATraceShowsHasItsHunkToo) {
    const json report = compare_edited(scaling_, {{"x[i]", "x[32 * i]"}, {"1.0f", "2.0f"}}, {"--block", "32"});
    EXPECT_THAT(lines_behind(report, "uncoalesced-access"), ElementsAre(ElementsAre(3)));
}

TEST_F(CliHunks, OneAmongManyIsFoundInFewBuildsAndNoneIsBlamedWithoutThem) {
    std::string source = "__global__ void k(float* x) {\n  float sum = *x;\n";
    for (int line = 3; line <= 50; ++line) source += line == 31 ? "  sum *= 0.3f;\n" : "  sum = sum * sum + 1.0f;\n";
    source += "  *x = sum;\n}\n";
    const Edits edits{{"0.3f", "0.3"}, {"1.0f", "2.0f"}};
    const json report = compare_edited(source, edits);
    EXPECT_EQ(report["hunks"].size(), 48U);
    EXPECT_THAT(lines_behind(report, "fp64"), ElementsAre(ElementsAre(31)));
    EXPECT_LE(report["builds_for_causes"], 20);

    const json cut_short = compare_edited(source, edits, {"--max-builds", "2"});
    EXPECT_THAT(lines_behind(cut_short, "fp64"), ElementsAre(IsEmpty()));
    EXPECT_THAT(cut_short["pairs"][0]["harmless_hunks"], IsEmpty());
}

TEST_F(CliHunks, ACommentOfSeveralLinesDoesNotEndItsMacro) {
    const std::string macro = "#define SAME(x) /* It does \\\n nothing. */ \\\n (x)\n";
    const std::string source = macro + replace_all(scaling_, "x[i]", "SAME(x[i])");
    EXPECT_THAT(lines_behind(compare_edited(source, {{"0.3f", "0.3"}, {"1.0f", "2.0f"}}), "fp64"),
                ElementsAre(ElementsAre(8)));
}

}  // namespace
}  // namespace warpbench::test
