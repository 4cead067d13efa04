#include "project/launch_writer.hpp"

#include "harness/sandbox.hpp"
#include "project/launch_text.hpp"
#include "project/toml_editor.hpp"
#include "support/text.hpp"

#include <rapidcheck.h>

namespace warpbench::test {
namespace {

constexpr std::string_view commented = R"(# My kernels, caf)"
                                       "\u00E9"
                                       R"( edition
[params]
N = 1024 # rows

[launch.main]  # the usual one
kernel = "k"
grid = [ "N",   2 ] # spaced as I like it
block = 256 # tuned
seed = 7 # lucky
args = [
  # inputs first
  { name = ")"
                                       "\u00B5\u00B5"
                                       R"(", buffer = "f32", count = "N" }, { f32 = 1e-3 }, # two on a line
  { i32 = "N" } # no comma
]

# The old one.
[launch.old]
kernel = 'k'
grid = 1
block = 1
args = [{ i32 = 1 }])";

template <class Change>
Result<std::string> changed(std::string_view text, std::string_view name, Change change) {
    const Project project = must(parse_project(text, "/p/k.toml"));
    LaunchDraft draft{*must(project.launch(name))};
    change(draft);
    return with_launch(std::string(text), "/p/k.toml", draft);
}

TEST(SavingALaunch, RewritesOnlyWhatChanged) {
    EXPECT_EQ(must(changed(commented, "main", [](LaunchDraft&) {})), commented);
    const std::string text = must(changed(commented, "main", [](LaunchDraft& draft) {
        draft.parameters = {{"N", "2048"}, {"M", "N / 2"}};
        draft.launch.block = {"32", "8"};
        draft.launch.seed = "0";
        draft.launch.cooperative = true;
        draft.launch.arguments[1].values = {"0.5"};
        draft.launch.arguments.push_back({.type = {ScalarType::boolean}, .values = {"true"}});
    }));
    std::string expected(commented);
    for (const auto& [from, to] : {std::pair{"1024 # rows", "2048 # rows\nM = \"N / 2\""},
                                   {"256 # tuned", "[32, 8] # tuned"},
                                   {"seed = 7 # lucky", "# lucky"},
                                   {"1e-3", "0.5"},
                                   {" } # no comma\n]", " }, # no comma\n  { bool = true },\n]\ncooperative = true"}})
        expected = replace_all(expected, from, to);
    EXPECT_EQ(text, expected);
}

TEST(SavingALaunch, KeepsEveryCommentWhateverIsChanged) {
    EXPECT_TRUE(rc::check([](bool crlf, bool old) {
        const std::string before = replace_all(commented, "\n", crlf ? "\r\n" : "\n");
        const auto text = changed(before, old ? "old" : "main", [](LaunchDraft& draft) {
            const auto some = [] {
                return *rc::gen::element<std::string>("0", "1.5", "N", "a \"b\" \\ #", "\u00E9", "-1");
            };
            LaunchSpec& launch = draft.launch;
            launch.arguments.resize(*rc::gen::inRange(0U, 6U), {.values = {some()}});
            if (*rc::gen::arbitrary<bool>())
                launch.arguments.push_back({.kind = ArgumentSpec::Kind::structure, .fields = launch.arguments});
            launch.seed = some();
            launch.grid = {some()};
            if (*rc::gen::arbitrary<bool>()) launch.symbols.push_back({.name = some(), .values = {some(), some()}});
            if (*rc::gen::arbitrary<bool>()) launch.name = some();
        });
        RC_ASSERT(error_of(text) == "no error");
        for (const auto line : split_lines(commented)) RC_ASSERT(contains(*text, after(line, "# ")));
        RC_ASSERT(std::ranges::count(*text, '\r') == (crlf ? std::ranges::count(*text, '\n') : 0));
    }));
}

TEST(SavingALaunch, CommentsInsideListsAndStructsStayWithTheirLines) {
    const std::string before = R"(params.N = 4
[launch.l]
kernel = "k"
grid = [4, # columns
        2]
block = [1, # "it's" one
         1]
args = [{ struct = [
  { i32 = 1 }, # rows
  { i32 = 2 }, # pitch
] }]
symbols = [
  { name = "a#", i32 = 1 }, # about a
  { name = "b", i32 = 2 }, # about b
]
)";
    const std::string text = must(changed(before, "l", [](LaunchDraft& draft) {
        draft.parameters = {{"R", "2"}, {"N", "R * R"}, {"M", "N"}};
        draft.launch.grid[0] = "8";
        draft.launch.block = {"32"};
        draft.launch.arguments[0].fields[1].values = {"N"};
        draft.launch.symbols.erase(draft.launch.symbols.begin());
    }));
    EXPECT_EQ(text, R"(params.R = 2
params.N = "R * R"
params.M = "N"
[launch.l]
kernel = "k"
grid = [8, # columns
        2]
# "it's" one
block = 32
args = [{ struct = [
  { i32 = 1 }, # rows
  { i32 = "N" }, # pitch
] }]
symbols = [
  # about a
  { name = "b", i32 = 2 }, # about b
]
)");
}

TEST(SavingALaunch, EveryKeyReadsBackAsItWas) {
    Project project = must(load_project(source_path("tests/fixtures/launches/needs.warpbench.toml")));
    LaunchSpec& first = project.launches.front();
    first.tolerance = {1e-6, 0.25, 3};
    first.link = {"a.cu", "b c.cu"};
    first.is_guess = true;
    first.arguments.front().expect = "y.npy";
    for (const LaunchSpec& launch : project.launches)
        EXPECT_EQ(must(parse_project(launch_table(launch), project.path)).launches.at(0), launch);
}

TEST(SavingALaunch, ALayoutThatCannotBeEditedIsRefused) {
    const auto* text = "launch.l = { kernel = 'k', grid = 1, block = 1 }\n";
    EXPECT_THAT(must(changed(text, "l", [](LaunchDraft& draft) { draft.launch.block = {"2"}; })),
                HasSubstr("block = 2 }"));
    EXPECT_THAT(must(changed(text, "l", [](LaunchDraft& draft) { draft.launch.seed = "2"; })),
                HasSubstr("block = 1, seed = 2 }"));
    EXPECT_THAT(error_of(changed("launch = { l = { kernel = 'k', grid = 1, block = 1 } }", "l",
                                 [](LaunchDraft& draft) { draft.launch.name = "new"; })),
                HasSubstr("it is left as it is"));
    EXPECT_THAT(error_of(changed(text, "l", [](LaunchDraft& draft) { draft.launch.grid = {}; })),
                HasSubstr("bad_input: 'grid' is missing"));
}

using LaunchFiles = Sandbox;

TEST_F(LaunchFiles, KeepTheirEncodingOrAreMade) {
    const LaunchDraft draft{{.name = "new one", .kernel = "k", .grid = {"1"}, .block = {"1"}}};
    const fs::path path = write("a.warpbench.toml", must(encode_text(commented, Encoding::utf16_le)));
    const auto add = [&](std::string text) { return with_launch(std::move(text), path, draft); };
    must(edit_project_file(path, work / "a.cu", add));
    const DecodedText saved = must(read_text_file(path, mebibyte));
    EXPECT_EQ(saved.encoding, Encoding::utf16_le);
    EXPECT_EQ(saved.text, std::string(commented) + "\n\n[launch.\"new one\"]\nkernel = \"k\"\ngrid = 1\nblock = 1\n");
    must(edit_project_file(work / "b.warpbench.toml", work / "b.ptx", add));
    EXPECT_EQ(must(load_project(work / "b.warpbench.toml")).source, work / "b.ptx");
}

TEST(TomlEditing, ATableOrListThatIsNotThereIsAnError) {
    TomlEditor editor = must(TomlEditor::open("a = 1\n", "k.toml"));
    EXPECT_THAT(error_of(editor.set({"absent"}, "b", "2")), HasSubstr("k.toml is laid out"));
    EXPECT_THAT(error_of(editor.set({"a"}, "b", "2")), HasSubstr("k.toml is laid out"));
    EXPECT_THAT(error_of(editor.set_items({}, "a", {"1"}, {"2"})), HasSubstr("k.toml is laid out"));
    EXPECT_EQ(editor.text(), "a = 1\n");
}

}  // namespace
}  // namespace warpbench::test
