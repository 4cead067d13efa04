#include "harness/sandbox.hpp"
#include "model/line_map.hpp"
#include "model/target.hpp"
#include "names/kernel_lookup.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"

namespace warpbench::test {
namespace {

TEST(Targets, HaveSeveralSpellings) {
    for (const char* text : {"sm_90", "SM90", "90", "9.0", " sm_90 "})
        EXPECT_EQ(must(Target::parse(text)).name(), "sm_90");
    EXPECT_EQ(must(Target::parse("10.0f")).name(), "sm_100f");
    for (const char* text : {"", "sm_", "9", "compute_90", "sm_90x", "9.10", "native"}) {
        EXPECT_THAT(error_of(Target::parse(text)), HasSubstr("is not a target")) << text;
    }
}

TEST(LineMaps, FollowLinesAroundAnEdit) {
    const LineMap map("a\nb\nc\nd\n", "a\nx\ny\nz\nc\nd\n");
    EXPECT_THAT((std::vector{map.forward(1), map.forward(2), map.forward(3), map.forward(4)}), ElementsAre(1, 0, 5, 6));
    EXPECT_THAT((std::vector{map.backward(1), map.backward(4), map.backward(5)}), ElementsAre(1, 0, 3));
    EXPECT_EQ(LineMap("a\nb\n", "a\nbx\n").forward(2), 2);
    EXPECT_EQ(LineMap("a\n", "new\na\n").forward(1), 2);
}

TEST(KernelNames, PlainDemangledAndMangledAllWork) {
    const std::vector kernels{named_function("_Z4tileIfLi8EEvPT_"), named_function("_Z4tileIdLi8EEvPT_"),
                              named_function("_ZN2ns4scanEPi"), named_function("f")};
    const auto found = [&](const char* name) { return must(find_kernel(kernels, name)) - kernels.data(); };
    EXPECT_EQ(found("tile<float,8>"), 0);
    EXPECT_EQ(found("void tile<double, 8>(double*)"), 1);
    EXPECT_EQ(found("_ZN2ns4scanEPi"), 2);
    EXPECT_EQ(found("scan"), 2);
    EXPECT_EQ(found("f"), 3);
    EXPECT_THAT(error_of(find_kernel(kernels, "tile")),
                HasSubstr("could be any of: void tile<float, 8>(float*); void tile<double"));
    EXPECT_THAT(error_of(find_kernel(kernels, "can")), HasSubstr("there is no kernel 'can'"));
}

TEST(KernelNames, NumbersNeedNoSuffix) {
    EXPECT_TRUE(answers_to(named_function("_Z3redILj256ELb1EEvv"), "red<256,true>"));
    EXPECT_FALSE(answers_to(named_function("_Z3redILj256ELb1EEvv"), "red<25,true>"));
}

TEST(KernelNames, ACounterpartSurvivesAChangeOfParameters) {
    const std::vector kernels{named_function("_Z1aPi"), named_function("_Z1bPfi")};
    EXPECT_EQ(find_counterpart(kernels, named_function("_Z1bPf")), &kernels[1]);
    EXPECT_EQ(find_counterpart(kernels, named_function("_Z1cPf")), nullptr);
}

TEST(KernelNames, NvccsDecorationsAreSeenThrough) {
    EXPECT_EQ(demangle("_Z6helperPKfi$8"), "helper(float const*, int)");
    EXPECT_EQ(
        named_function("__nv_static_25__ad63c04f_4_k_cu_e3d5275c__ZN36_GLOBAL__N__ad63c04f_4_k_cu_e3d5275c4anonEPf")
            .short_name,
        "anon");
    EXPECT_EQ(demangle("_Znonsense"), "_Znonsense");
}

}  // namespace
}  // namespace warpbench::test
