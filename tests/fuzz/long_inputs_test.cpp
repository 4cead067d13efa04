#include "fuzz/targets.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <array>
#include <ctime>

namespace warpbench::fuzz {
namespace {

/// `times` copies, each with its number in the place of {n} and the number before in the place of {m}.
std::string repeated(std::string_view piece, int times) {
    std::string text;
    for (int i = 0; i < times; ++i)
        text += replace_all(replace_all(piece, "{n}", std::to_string(i + 1)), "{m}", std::to_string(i));
    return text;
}

/// A shape that once took quadratic time or memory, or overflowed the stack. These are too long to keep as files.
struct LongInput {
    const char* name;
    std::string_view target;
    std::string (*make)(int size);
};

constexpr auto long_inputs = std::to_array<LongInput>({
    {"Semicolons", "nvcc_output", [](int n) { return "a" + repeated(";;;;", n) + ":"; }},
    {"OneLongToken", "nvcc_output",
     [](int n) { return "error: x\n " + repeated("aaaa", n) + " " + repeated("aaaaaaaa", n) + "\n ^"; }},
    {"LongNameInATrace", "nvcc_output",
     [](int n) { return repeated("a", n) + "(1): error: x\n" + repeated(" at line 1\n", n / 4); }},
    {"NoticeMarks", "log", [](int n) { return repeated("(C7517)", n); }},
    {"Suffixes", "options", [](int n) { return "1" + repeated("uuuu", n); }},
    {"AxisValues", "options", [](int n) { return "A=0" + repeated(",{n}", n / 2); }},
    {"MisspeltName", "project",
     [](int n) { return "[params]\nz=1\n" + repeated("aa", n) + "=1\nb='" + repeated("cc", n) + "'"; }},
    {"HugeStruct", "project",
     [](int n) {
         return "[launch.a]\nkernel='k'\ngrid=1\nblock=1\nargs=[{struct=[" +
                repeated("{u64=0,repeat=100000},", n / 50) + "]}]";
     }},
    {"NestedJson", "results", [](int n) { return R"({"schema":)" + repeated("[[", n) + repeated("]]", n) + "}"; }},
    {"JsonKeys", "results", [](int n) { return "{" + repeated(R"("{n}":0,)", n) + R"("":0})"; }},
    {"NestedLists", "frames", [](int n) { return repeated("\x81\x81\x81\x81", n); }},
    {"NestedStrings", "frames", [](int n) { return repeated("\x7F\x7F\x7F\x7F", n); }},
    {"PointerMovedBackwards", "ptx",
     [](int n) {
         return ".entry k {\n" + repeated("mov %r{m},%r{n};\n", n / 10) + "ld.param.u64 %r" + std::to_string(n / 10) +
                ",[k_0];\n}";
     }},
    {"InlinedAtItself", "ptx",
     [](int n) { return ".file 1 \"a\"\n.entry k {\n" + repeated(".loc 1 1 1, inlined_at 1 1 1\n", n / 5) + "}"; }},
    {"DottedKey", "project", [](int n) { return repeated("a.a.", n) + "a = 1"; }},
    {"OneLongStatement", "source", [](int n) { return repeated("aaaa\n", n); }},
    {"Qualifiers", "source", [](int n) { return repeated("const ", n / 2) + repeated(",x", n / 2); }},
    {"OpenIncludes", "source", [](int n) { return "#" + repeated("include<", n / 10); }},
    {"NestedBlocks", "launch_sites",
     [](int n) { return "void f() { k<<<1, 1>>>(); " + repeated("if (a) {[&] {", n / 10); }},
    {"NestedBlockSize", "launch_sites",
     [](int n) {
         return "__global__ void k(); void f() { k<<<1, " + repeated("-(", n) + "1" + repeated(")", n) + ">>>(); }";
     }},
    {"DoublingCalls", "launch_sites",
     [](int n) {
         return repeated("int f{n}() { return f{m}() + f{m}(); }", n / 50) +
                "__global__ void k(); void g() { k<<<1, f50()>>>(); }";
     }},
    {"Labels", "launch_sites",
     [](int n) { return "void f() { k<<<1, 1>>>();" + repeated("l{n}: int v{n} = v{m} + v{m};", n / 20) + "}"; }},
    {"NestedLoops", "ptx", [](int n) { return ".entry k {\n" + repeated("L{n}: @p bra L{m};\n", n / 10) + "}"; }},
});

class Long : public testing::TestWithParam<LongInput> {};

TEST_P(Long, InputTakesTimeInProportion) {
    const auto seconds_for = [](int size) {
        const std::string input = GetParam().make(size);
        // The processor's time, which other work on the machine leaves alone.
        const std::clock_t start = std::clock();
        fuzz_target(GetParam().target).check(input);
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    // Twenty times as long, where quadratic would be four hundred.
    const double limit = 0.5 + (80 * seconds_for(5000));
    EXPECT_LT(seconds_for(100000), limit);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Long, testing::ValuesIn(long_inputs), [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace warpbench::fuzz
