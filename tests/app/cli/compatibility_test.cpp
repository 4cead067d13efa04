#include "app/cli/cli.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

json sample() {
    return json::parse(must(read_file(source_path("tests/fixtures/formats/command-line.v1.json"))));
}

/// Says which fields of `then` are not in `now` with a value of the same kind. Each item of a list is held against the
/// one in its place, or against the last if the list has become shorter.
std::vector<std::string> lost_fields(const json& then, const json& now, const std::string& where) {
    if (then.is_null()) return {};
    if (std::string_view(now.type_name()) != then.type_name()) return {where + " is " + now.type_name()};

    std::vector<std::string> lost;
    const auto add = [&lost](const std::vector<std::string>& more) {
        lost.insert(lost.end(), more.begin(), more.end());
    };
    if (then.is_object()) {
        for (const auto& [key, value] : then.items()) {
            const auto field = fmt::format("{}.{}", where, key);
            add(now.contains(key) ? lost_fields(value, now[key], field) : std::vector{field + " is gone"});
        }
    }
    if (!then.is_array() || then.empty()) return lost;
    if (now.empty()) return {where + " is empty"};

    for (std::size_t i = 0; i < then.size(); ++i)
        add(lost_fields(then[i], now[std::min(i, now.size() - 1)], fmt::format("{}[{}]", where, i)));
    return lost;
}

TEST(LostFields, AreSeenInEveryItemOfAList) {
    const json then = json::parse(R"({"k": [{"a": 1}, {"a": 2, "b": "x"}]})");
    const auto lost_in = [&then](const char* now) { return lost_fields(then, json::parse(now), ""); };
    EXPECT_THAT(lost_in(R"({"k": [{"a": 3, "new": 0}, {"a": 4, "b": "y"}, {"a": 5}]})"), IsEmpty());
    EXPECT_THAT(lost_in(R"({"k": [{"a": 1}, {"a": 2}]})"), ElementsAre(".k[1].b is gone"));
    EXPECT_THAT(lost_in(R"({"k": [{"a": 1}, {"a": 2, "b": 7}]})"), ElementsAre(".k[1].b is number"));
    EXPECT_THAT(lost_in(R"({"k": [{"a": 1, "b": "x"}, {"b": "x"}]})"), ElementsAre(".k[1].a is gone"));
}

using CliVersion1 = CliSandbox<>;

TEST_F(CliVersion1, EveryCommandKeepsItsStatusAndItsFields) {
    fs::copy(source_path("tests/fixtures/formats"), work);
    use_fake_profiler();
    copy("tests/fixtures/profiles/planted.cu");
    copy("tests/fixtures/profiles/planted.warpbench.toml");
    const json calls = sample().at("calls");
    for (const json& call : calls) {
        const json now = cli_json(call.at("arguments"), call.at("status"));
        const json& then = call.at("output");
        EXPECT_EQ(now["schema"], then["schema"]);
        EXPECT_EQ(now["version"], 1);
        EXPECT_THAT(lost_fields(then, now, call["arguments"].dump()), IsEmpty());
    }
    EXPECT_GE(calls.size(), 14);
}

TEST_F(CliVersion1, EveryOptionIsStillThereAndTheManualHasIt) {
    const std::string manual = must(read_file(source_path("docs/command-line.md")));
    const json commands = sample().at("options");
    for (const auto& [command, options] : commands.items()) {
        std::vector<std::string> words{"--complete"};
        for (const auto word : split(command, ' ')) words.emplace_back(word);
        words.emplace_back("--");
        const std::string offered = cli(words).output;
        for (const std::string option : options) EXPECT_THAT(offered, HasSubstr(option + '\n')) << command;
        for (const auto option : split_lines(offered)) EXPECT_THAT(manual, HasSubstr(std::string(option))) << command;
    }
    EXPECT_GE(commands.size(), 14);
}

TEST_F(CliVersion1, ABaselineIsReadWhole) {
    const fs::path formats = source_path("tests/fixtures/formats");
    const json report = cli_json(
        {"check", formats / "sample.cu", "--define", "TILE=8192", "--baseline", formats / "baseline.v1.json"}, 1);
    EXPECT_EQ(report["limits_checked"], 10);
    EXPECT_EQ(report["failures"].at(0)["message"], "gemv on sm_80: shared 32 KiB, up from 1 KiB in the baseline");
}

}  // namespace
}  // namespace warpbench::test
