#include "names/names.hpp"

#include "harness/sandbox.hpp"
#include "names/kernel_lookup.hpp"
#include "names/labels.hpp"
#include "parse/pairing.hpp"
#include "support/text.hpp"

#include <random>
#include <set>

namespace warpbench::test {
namespace {

std::vector<Function> kernels_named(const std::vector<std::string>& symbols) {
    std::vector<Function> kernels;
    kernels.reserve(symbols.size());
    for (const std::string& symbol : symbols) kernels.push_back(named_function(symbol));
    tell_kernels_apart(kernels);
    return kernels;
}

std::vector<std::string> names_in(const std::vector<Function>& kernels, std::string Function::* name) {
    std::vector<std::string> names;
    names.reserve(kernels.size());
    for (const Function& kernel : kernels) names.push_back(kernel.*name);
    return names;
}

TEST(Names, OnlyLongOnesLoseTheirNamespaces) {
    EXPECT_EQ(compact_name("void ns::(anonymous namespace)::scan<int>(int*)"), "ns::scan<int>(int*)");
    EXPECT_EQ(
        compact_name("void cub::CUB_300001_SM_900::detail::scan::InitKernel<cub::Hub<float>::Policy, 3>(std::size_t)"),
        "InitKernel<Hub<float>::Policy, 3>(size_t)");
}

TEST(Names, AStableNameLeavesOutOnlyWhatIsGenerated) {
    const auto stable = [](const char* symbol) { return named_function(symbol).stable_name; };
    EXPECT_EQ(stable("_Z3mapIXadL_ZN41_INTERNAL_1e9fd577_6_pid_cu_ce0193df_98274polyEfEEEvPf"),
              "void map<&poly>(float*)");
    EXPECT_EQ(stable("_ZN3cub17CUB_200302_900_NS1kEv"), "cub::k()");
    EXPECT_EQ(stable("_ZN3cub17CUB_300001_SM_7501kEv"), "cub::k()");
    EXPECT_EQ(stable("_Z1kN4cuda3std3__44plusIiEE"), "k(cuda::std::plus<int>)");
    EXPECT_EQ(stable("__nv_static_28__b23d1c76_7_more_cu_886e4d53__Z2stv"), "st()");
    EXPECT_EQ(stable("__nv_static_28__b23d1c76_7_more_cu_886e4d53_plain"), "plain");
    EXPECT_EQ(stable("_ZN5CUB_21kEv"), "CUB_2::k()");
    EXPECT_EQ(stable("_ZN39_GLOBAL__N__b23d1c76_7_more_cu_886e4d531kEv"), "(anonymous namespace)::k()");
}

TEST(Names, NamesakesAreToldApartByTheirSourceInAnyOrder) {
    const std::string of_a = "__nv_static_25__b23d1c76_4_a_cu_886e4d53__Z1kv";
    const std::string of_b = "__nv_static_25__11111111_4_b_cu_22222222__Z1kv";
    const auto kernels = kernels_named({of_a, of_b});
    EXPECT_THAT(names_in(kernels, &Function::stable_name), ElementsAre("k() [a_cu]", "k() [b_cu]"));
    EXPECT_THAT(names_in(kernels_named({of_b, of_a}), &Function::stable_name), ElementsAre("k() [b_cu]", "k() [a_cu]"));
    EXPECT_EQ(must(find_kernel(kernels, "k [b_cu]")), &kernels[1]);
    EXPECT_TRUE(answers_to(kernels[0], "k"));
    EXPECT_TRUE(answers_to(kernels[1], "k"));
    EXPECT_THAT(error_of(find_kernel(kernels, "k")), HasSubstr("could be any of: k() [a_cu]; k() [b_cu]"));
}

TEST(Names, AKernelInAnAnonymousNamespaceIsNotItsGlobalTwin) {
    const auto kernels = kernels_named({"_Z1kv", "_ZN39_GLOBAL__N__b23d1c76_7_more_cu_886e4d531kEv"});
    const auto again = kernels_named({"_ZN39_GLOBAL__N__00000000_7_more_cu_111111111kEv", "_Z1kv"});
    EXPECT_EQ(find_counterpart(again, kernels[0]), &again[1]);
    EXPECT_EQ(find_counterpart(again, kernels[1]), again.data());
    for (const Function& kernel : kernels) {
        EXPECT_EQ(must(find_kernel(kernels, kernel.label)), &kernel);
        EXPECT_EQ(must(find_kernel(kernels, name_to_store(kernels, kernel))), &kernel);
    }
}

TEST(Names, ParametersMayFollowAnyFormOfAName) {
    const auto kernels =
        kernels_named({"_ZN2ns3twoEPf", "_ZN2ns3twoEPi", "_Z2tyIN12_GLOBAL__N_11AEEvPf", "_Z2tyIiEvPf"});
    EXPECT_EQ(must(find_kernel(kernels, "two(int*)")), &kernels[1]);
    EXPECT_EQ(must(find_kernel(kernels, "ty<A>(float*)")), &kernels[2]);
    EXPECT_THAT(error_of(find_kernel(kernels, "ty(float*)")), HasSubstr("could be any of"));
    EXPECT_THAT(error_of(find_kernel(kernels, "two(char*)")), HasSubstr("there is no kernel"));
}

TEST(Names, ASymbolThatStandsForGigabytesIsLeftMangled) {
    const auto doubling = [](int levels) {
        std::string symbol = "_Z1f1A1BIS_S_E";
        for (int i = 0; i < levels; ++i)
            symbol += fmt::format("S0_IS{0}_S{0}_E", "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i]);
        return symbol;
    };
    EXPECT_EQ(demangle(doubling(1)), "f(A, B<A, A>, B<B<A, A>, B<A, A> >)");
    EXPECT_EQ(demangle(doubling(34)), doubling(34));
}

TEST(Names, DeepSymbolsEndNoProgram) {
    for (const std::string piece : {"P", "1AI", "1AIRT_E", "Z", "PF", "Xng"}) {
        std::string symbol = "_Z1fIiEv";
        while (symbol.size() + piece.size() < max_symbol_bytes) symbol += piece;
        symbol += 'i';
        EXPECT_EQ(demangle(symbol), symbol) << piece;
    }
}

TEST(Names, EveryLabelIsDistinctAndFindsItsKernel) {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
    const auto one_of = [&random](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
    for (int round = 0; round < 30; ++round) {
        std::set<std::string> symbols;
        while (symbols.size() < 25) {
            std::string symbol = "_ZN" + one_of({"1a", "1b"}) + "6kernelI";
            for (auto count = random() % 9; count-- > 0;)
                symbol += one_of({"Li1E", "Lj1E", "N5north19a_long_name_of_typeE", "N5south19a_long_name_of_typeE"});
            symbols.insert(symbol + "iEEv" + one_of({"i", "Pf"}));
        }
        const auto kernels = kernels_named({symbols.begin(), symbols.end()});
        for (const Function& kernel : kernels) {
            ASSERT_NE(kernel.display_name, kernel.name);
            EXPECT_EQ(must(find_kernel(kernels, kernel.label)), &kernel) << kernel.label;
            EXPECT_EQ(must(find_kernel(kernels, kernel.stable_name)), &kernel) << kernel.stable_name;
        }
    }
}

}  // namespace
}  // namespace warpbench::test
