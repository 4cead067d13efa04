#include "parse/template_arguments.hpp"

#include "harness/sandbox.hpp"
#include "support/text.hpp"

namespace warpbench::test {
namespace {

std::string parameter_names(const std::string& declarations) {
    std::vector<std::string> names;
    for (const TemplateParameter& each : parameters_of({"k", declarations}))
        names.push_back(each.name + (each.default_value.empty() ? "" : '=' + each.default_value));
    return join(names, " ");
}

std::string kernel_meant_by(std::string_view instance, const std::vector<std::string>& short_names) {
    std::vector<Function> kernels(short_names.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) kernels[i].short_name = short_names[i];
    const Function* found = kernel_of_instance(kernels, instance);
    return found != nullptr ? found->short_name : "unknown";
}

TEST(TemplateParameters, HaveTheNamesThatTheSourceGivesThem) {
    EXPECT_EQ(parameter_names("typename T, const int BM, unsigned int N = 4"), "T BM N=4");
    EXPECT_EQ(parameter_names("class, unsigned int, std::size_t, ns::Mode M"), "arg1 arg2 arg3 M");
    EXPECT_EQ(parameter_names("template <class, int> class Op, typename... Rest"), "Op Rest");
    EXPECT_EQ(parameter_names("int N, std::enable_if_t<N == 1, int> = 0, class P = pair<int, int>"),
              "N arg2=0 P=pair<int, int>");
    EXPECT_EQ(parameter_names("int A = 1 << 4, int B = (A > 2)"), "A=1 << 4 B=(A > 2)");
}

TEST(TemplateArguments, SpellAnInstanceWithOnlyTheDefaultsThatItNeeds) {
    const KernelTemplate kernel{"n::k", "typename T, int A, int B = 2 * A, int C = 1"};
    const auto instance = [&kernel](const std::vector<TemplateArgument>& arguments) {
        const auto spelt = instance_with(arguments, kernel);
        return spelt ? *spelt : spelt.error().message;
    };
    EXPECT_EQ(instance({{"A", "8"}, {"T", "float"}}), "n::k<float, 8>");
    EXPECT_EQ(instance({{"T", "float"}, {"A", "1 + 3"}, {"C", "5"}}), "n::k<float, 1 + 3, 2 * (1 + 3), 5>");
    EXPECT_EQ(instance({{"T", "float"}}), "n::k needs a value for A");
    EXPECT_EQ(arguments_text(arguments_of("k<pair<int, int>, 8>", kernel)), "T=pair<int, int>, A=8");
    EXPECT_EQ(arguments_text(arguments_of("k<1, int, float>", {"k", "int N, class... Ts"})), "N=1, Ts=int, float");
}

TEST(TemplateArguments, AreNumbersAsTheDemanglerWritesThem) {
    EXPECT_EQ(argument_number("256u"), 256);
    EXPECT_EQ(argument_number("-3ll"), -3);
    EXPECT_EQ(argument_number("(ns::Mode)2"), 2);
    EXPECT_EQ(argument_number("true"), 1);
    for (const char* other : {"", "float", "010", "(1 + 2)", "u"})
        EXPECT_EQ(argument_number(other), std::nullopt) << other;
}

TEST(TemplateArguments, FindAnInstancesKernelOnlyWhereNoOtherCouldBeMeant) {
    const std::vector<std::string> kernels{"n::k<__half, 8u, true>", "n::k<float, 8u, true>",
                                           "n::k<float, 16u, false>"};
    EXPECT_EQ(kernel_meant_by("k<half, 8, 1>", kernels), kernels[0]);
    EXPECT_EQ(kernel_meant_by("k<float, 16>", kernels), kernels[2]);
    EXPECT_EQ(kernel_meant_by("k<Alias, 16, false>", kernels), kernels[2]);
    EXPECT_EQ(kernel_meant_by("k<Alias, 8, true>", kernels), "unknown");
    EXPECT_EQ(kernel_meant_by("k<TWO_ARGUMENTS, 0>", kernels), "unknown");
    EXPECT_EQ(kernel_meant_by("other<float, 16>", kernels), "unknown");
}

}  // namespace
}  // namespace warpbench::test
