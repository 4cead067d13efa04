#include "app/cli/cli.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

class Compare : public CliSandbox<> {
protected:
    static std::string fixture(std::string_view name) { return source_path("tests/fixtures/kernels") / name; }

    json pair_of(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "compare");
        return cli_json(std::move(arguments)).at("pairs").at(0);
    }

    /// Each cause of an effect as "kind:a>b + ... @stage".
    static std::vector<std::string> causes_of(const json& pair, const std::string& effect) {
        std::vector<std::string> found;
        for (const json& cause : pair.at("causes")) {
            if (std::ranges::count(cause.at("explains").get<std::vector<std::string>>(), effect) == 0) continue;
            const auto text = [](const json& value) { return value.is_null() ? "" : value.get<std::string>(); };
            std::vector<std::string> changes;
            for (const json& change : cause.at("changes"))
                changes.push_back(fmt::format("{}:{}>{}", text(change["kind"]), text(change["a"]), text(change["b"])));
            found.push_back(join(changes, " + ") + (cause["stage"].is_null() ? "" : " @" + text(cause["stage"])) +
                            (cause["evidence"] == "experiment" ? "" : " inferred"));
        }
        return found;
    }

    static std::vector<std::string> messages_of(const json& pair, const std::string& id) {
        std::vector<std::string> messages;
        for (const json& finding : pair.at("findings")) {
            if (finding["id"] == id) messages.push_back(finding["message"]);
        }
        return messages;
    }

    const std::string float2_ = source_path("tests/fixtures/simple/float2.cu");
};

TEST_F(Compare, DebugAloneSplitsTheFloat2LoadAndStore) {
    const json pair = pair_of({float2_, "--toolkit", "12.4", "--b-toolkit", "13.0", "--b-flags=-G -DUNUSED=1"});
    EXPECT_EQ(pair["code_verdict"], "different");
    EXPECT_THAT(messages_of(pair, "access-width"), ElementsAre("the 64-bit global load was split into 32-bit ones",
                                                               "the 64-bit global store was split into 32-bit ones"));
    EXPECT_THAT(causes_of(pair, "access-width"), ElementsAre("flag:>-G"));
    EXPECT_EQ(pair["causes"].size(), 1U);
    EXPECT_EQ(
        pair["harmless"],
        json::parse(
            R"([{"kind": "toolkit", "a": "12.4", "b": "13.0"}, {"kind": "define", "a": null, "b": "UNUSED=1"}])"));
}

TEST_F(Compare, TheTargetGivesGemvItsRegisters) {
    const json pair = pair_of({source_path("tests/fixtures/simple/gemv.cu"), "--arch", "sm_75", "--b-arch", "sm_90"});
    EXPECT_EQ(pair["a"]["registers"], 60);
    EXPECT_EQ(pair["b"]["registers"], 32);
    EXPECT_EQ(pair["ptx_verdict"], "identical");
    EXPECT_THAT(causes_of(pair, "registers"), ElementsAre("arch:sm_75>sm_90"));
    EXPECT_THAT(messages_of(pair, "occupancy"), IsEmpty());
}

TEST_F(Compare, APairOfWordsAgainstAFloat2) {
    const json pair = pair_of({fixture("unaligned_pair.cu"), "--kernel", "swap_float2", "--b-kernel", "swap_pair"});
    EXPECT_EQ(pair["code_verdict"], "different");
    const json& split = pair["findings"].at(0);
    EXPECT_EQ(split["id"], "access-width");
    EXPECT_EQ(split["line"], 5);
    EXPECT_THAT(split["evidence_a"].at(0)["instruction"].get<std::string>(), HasSubstr("LDG.E.64"));
    EXPECT_EQ(split["evidence"].size(), 2U);
    EXPECT_THAT(causes_of(pair, "access-width"), ElementsAre("source:swap_float2>swap_pair"));
}

TEST_F(Compare, ACapCausesTheSpillsAndFastMathDropsThePreciseMath) {
    const json tile = pair_of({fixture("register_tile.cu"), "--b-flags=-maxrregcount=128 -std=c++20"});
    EXPECT_THAT(messages_of(tile, "spills"),
                ElementsAre("only B spills: 528 B stored and 360 B loaded, some inside a loop"));
    EXPECT_THAT(causes_of(tile, "spills"), ElementsAre("flag:>-maxrregcount=128"));
    EXPECT_THAT(messages_of(tile, "occupancy").at(0), HasSubstr("168 to 128, across an occupancy step"));

    const json unit = pair_of({fixture("normalize.cu"), "--flags=--use_fast_math", "--b-flags="});
    EXPECT_EQ(unit["a"]["registers"], 10);
    EXPECT_EQ(unit["b"]["registers"], 20);
    EXPECT_THAT(causes_of(unit, "precise-math"), ElementsAre("flag:-use_fast_math>"));
}

TEST_F(Compare, AToolkitsStageIsNamedWhicheverSideIsNewer) {
    for (const auto& [a, b] : {std::pair{"12.4", "13.0"}, std::pair{"13.0", "12.4"}}) {
        const json registers = pair_of({fixture("toolkit_registers.cu"), "--toolkit", a, "--b-toolkit", b});
        EXPECT_THAT(causes_of(registers, "registers"), ElementsAre(fmt::format("toolkit:{}>{} @ptxas", a, b)));
        const json spills =
            pair_of({fixture("toolkit_spills.cu"), "--toolkit", a, "--b-toolkit", b, "--flags=-maxrregcount=40"});
        EXPECT_THAT(causes_of(spills, "spills"), ElementsAre(fmt::format("toolkit:{}>{} @frontend", a, b)));
    }
    const json on_sm_80 =
        pair_of({fixture("toolkit_registers.cu"), "--toolkit", "12.4", "--b-toolkit", "13.0", "--arch", "sm_80"});
    EXPECT_EQ(on_sm_80["code_verdict"], "identical");
    EXPECT_THAT(on_sm_80["causes"], IsEmpty());
}

TEST_F(Compare, TwoChangesMayBeNeededTogetherAndEitherMaySuffice) {
    const auto file = write("k.cu",
                            "__global__ void k(int* x) {\n#if defined(P) && defined(Q)\n __shared__ int s[32]; s[*x] = "
                            "1; *x = s[x[1]];\n#endif\n"
                            "#if defined(Q) || defined(R)\n __syncthreads();\n#endif\n}");
    const json pair = pair_of({file, "--b-flags=-DP -DQ -DR -DIDLE"});
    EXPECT_THAT(causes_of(pair, "static_shared_bytes"), ElementsAre("define:>P=1 + define:>Q=1"));
    EXPECT_THAT(causes_of(pair, "barriers"), ElementsAre("define:>Q=1", "define:>R=1"));
    EXPECT_EQ(pair["harmless"].at(0)["b"], "IDLE=1");

    const std::string many = "--b-flags=-DA -DB -DC -DD -DE -DF -DG -DH -DP -DQ";
    const json report = cli_json({"compare", file, many});
    EXPECT_THAT(causes_of(report["pairs"][0], "static_shared_bytes"), ElementsAre("define:>P=1 + define:>Q=1"));
    EXPECT_LE(report["builds_for_causes"], 40);

    const json cut_short = pair_of({file, many, "--max-builds", "2"});
    EXPECT_THAT(causes_of(cut_short, "static_shared_bytes").at(0), HasSubstr("inferred"));
    EXPECT_THAT(cut_short["harmless"], IsEmpty());
}

TEST_F(Compare, WhereOnlyTheCodeDiffersThatIsTraced) {
    const json pair =
        pair_of({write("k.cu", "__global__ void k(int* x) { *x += V; }"), "--define", "V=2", "--b-flags=-DV=5 -DIDLE"});
    EXPECT_THAT(causes_of(pair, "code_verdict"), ElementsAre("define:V=2>V=5"));
}

TEST_F(Compare, ACombinationThatCannotBeBuiltIsSaidSo) {
    const json report = cli_json({"compare", source_path("tests/fixtures/simple/gemv.cu"), "--toolkit", "12.4",
                                  "--arch", "sm_75", "--b-toolkit", "13.0", "--b-arch", "sm_120"});
    EXPECT_THAT(report["caveats"].at(0).get<std::string>(), HasSubstr("CUDA 12.4 cannot compile for sm_120"));
    EXPECT_THAT(causes_of(report["pairs"][0], "registers").at(0), HasSubstr("arch:sm_75>sm_120"));
}

TEST_F(Compare, TwoFilesPairByNameAndSortByChange) {
    const std::string shared =
        "namespace { __global__ void same(int* x) { *x = 1; } }\nvoid use() { same<<<1, 1>>>(nullptr); }\n";
    const auto a = write("one/k.cu", shared + "__global__ void edited(int* x) { *x += 1; }\n__global__ void gone() {}");
    const auto b =
        write("two/k.cu", shared + "__global__ void edited(int* x, int n) { *x *= n; }\n__global__ void fresh() {}");
    const json report = cli_json({"compare", a, b});
    ASSERT_EQ(report["pairs"].size(), 2U);
    EXPECT_EQ(report["pairs"][0]["code_verdict"], "different");
    EXPECT_EQ(report["pairs"][1]["code_verdict"], "identical");
    EXPECT_NE(report["pairs"][1]["a"]["name"], report["pairs"][1]["b"]["name"]);
    EXPECT_EQ(report["only_a"].at(0)["display_name"], "gone()");
    EXPECT_EQ(report["only_b"].at(0)["display_name"], "fresh()");
    EXPECT_EQ(report["a"]["label"], "one/k.cu");
}

TEST_F(Compare, TheTerminalViewFitsItsWidthAndMarkdownNamesNoFolder) {
    const auto text = cli({"compare", float2_, "--b-config", "debug", "--width", "90", "--view", "sass"}).output;
    EXPECT_THAT(text, testing::StartsWith("A: without -G\nB: -G\n"));
    EXPECT_THAT(text, testing::ContainsRegex("LDG.E.64[^\n]* [-|] "));
    for (const auto line : split_lines(text)) EXPECT_LE(line.size(), 90U) << line;

    const auto markdown = cli({"compare", float2_, "--b-flags=-G", "--markdown"}).output;
    EXPECT_THAT(markdown, HasSubstr("nvcc -cubin -arch=sm_90 -G float2.cu"));
    EXPECT_THAT(markdown, HasSubstr("| Registers | 10 | 16 | +6 |"));
    EXPECT_THAT(markdown, HasSubstr("```diff"));
    EXPECT_THAT(markdown, Not(HasSubstr(source_path("kernels").string())));
}

TEST_F(Compare, AFailureNamesItsSide) {
    EXPECT_THAT(cli_error({"compare", float2_, write("bad.cu", "oops")}, 1),
                HasSubstr("compile_error: side B: bad.cu does not compile"));
    EXPECT_THAT(cli_error({"compare", float2_, "--b-toolkit", "12.4", "--b-arch", "sm_120"}, 2),
                HasSubstr("side B: CUDA 12.4 cannot compile for sm_120"));
    EXPECT_THAT(cli_error({"compare", float2_, "--b-kernel", "nope"}, 2),
                HasSubstr("side B: there is no kernel 'nope'"));
    EXPECT_THAT(cli_error({"compare", float2_, "--view", "cubin"}, 2), HasSubstr("--view"));
}

}  // namespace
}  // namespace warpbench::test
