#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "language/clangd.hpp"
#include "language/completing.hpp"
#include "language/indentation.hpp"
#include "language/language_client.hpp"

namespace warpbench::test {
namespace {

using Language = Sandbox;

TEST_F(Language, OnlyOptionsThatShapeTheCodeReachClang) {
    const Config config{toolkit().root,
                        Target{90, 'a'},
                        {"-std=c++20", "-I", "my inc", "-include", "first.h", "-Xcompiler", "-fplugin=x.so,-B/tools",
                         "-Xcompiler", "-iquote,quoted", "-maxrregcount=32"},
                        {{"TEXT", "a -Xclang -load"}}};
    const auto options = must(clang_options(toolkit(), config, work / "k.cu"));
    const std::vector<std::string> wanted{"-std=c++20",
                                          "-I" + (work / "my inc").string(),
                                          "--include=first.h",
                                          "-iquote" + (work / "quoted").string(),
                                          "-DTEXT=a -Xclang -load",
                                          "-D__CUDA_ARCH__=900",
                                          "-D__CUDA_ARCH_FEAT_SM90_ALL"};
    EXPECT_THAT(options, testing::IsSupersetOf(wanted));
    EXPECT_THAT(options, testing::Each(testing::AllOf(testing::StartsWith("-"), Not(HasSubstr("plugin")),
                                                      Not(HasSubstr("/tools")))));
}

TEST_F(Language, AClangdThatNeverAnswersFailsItsQuestions) {
    const auto client = must(LanguageClient::start(write_script("mute", "while read -r _; do :; done"), {}));
    std::string answer;
    client->outline(work / "k.cu", [&answer](const auto& outline) { answer = error_of(outline); });
    EXPECT_THAT(error_of(client->exchange()), HasSubstr("gave no answer in 0 s"));
    EXPECT_THAT(answer, HasSubstr("gave no answer"));
}

TEST(CompletionSpots, TellNamesMembersIncludesAndNumbers) {
    const auto spot = [](std::string_view line) {
        const auto found = completion_spot(line);
        if (!found) return std::string("none");
        const std::array kinds{"name", "member", "include"};
        return fmt::format("{} '{}'", kinds.at(static_cast<std::size_t>(found->kind)),
                           line.substr(static_cast<std::size_t>(found->column)));
    };
    EXPECT_EQ(spot("x = größ"), "name 'größ'");
    EXPECT_EQ(spot("a2."), "member ''");
    EXPECT_EQ(spot("."), "member ''");
    EXPECT_EQ(spot("p->ma"), "member 'ma'");
    EXPECT_EQ(spot("cub::Bl"), "member 'Bl'");
    EXPECT_EQ(spot(" # include <cub/block/bl"), "include 'bl'");
    EXPECT_EQ(spot("#include <a.h>"), "name ''");
    EXPECT_EQ(spot("x = 1."), "none");
    EXPECT_EQ(spot("x = 1.f"), "none");
    EXPECT_EQ(spot("x = 0xfff"), "none");
    EXPECT_EQ(spot("class..."), "none");
}

TEST(Indentations, AreReadFromBlocksAndNotFromContinuedLines) {
    const Indentation usual{false, 4};
    EXPECT_EQ(indentation_of("void f(a,\n       b) {\r\n\r\n#if X\r\n   g();\r\n}", usual), (Indentation{false, 3}));
    EXPECT_EQ(indentation_of("namespace n {\nvoid f() { // note\n\tg();\n}\n}", usual), (Indentation{true, 4}));
    EXPECT_EQ(indentation_of("int a =\n  1;", usual), usual);
}

TEST(Indentations, OfANewLineFollowTheStatement) {
    const auto after = [](std::vector<std::string> lines) { return indentation_after(lines, 2, 8); };
    EXPECT_EQ(after({"  if (a) { // (\r\n"}), 4);
    EXPECT_EQ(after({"  if (a)\n"}), 4);
    EXPECT_EQ(after({"  for (;;)\n", "    if (a)\n", "      f();\n"}), 2);
    EXPECT_EQ(after({"  f(a, g(b,\n"}), 9);
    EXPECT_EQ(after({"  f(a,\n", "    b);\n"}), 2);
    EXPECT_EQ(after({"void f(int a,\n", "       int b) {\n"}), 2);
    EXPECT_EQ(after({"\tf(\n"}), 10);
    EXPECT_EQ(after({"  f();\n", "#pragma unroll\n"}), 2);
    EXPECT_EQ(after({"  f();\n", "}\n", "\n"}), 0);
    EXPECT_EQ(after({"template <int N>\n"}), 0);
}

}  // namespace
}  // namespace warpbench::test
