#include "parse/binary/module_names.hpp"

#include <gmock/gmock.h>

namespace warpbench::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_given_to(std::vector<CompiledModule> modules) {
    name_modules(modules);
    std::vector<std::string> names;
    names.reserve(modules.size());
    for (const CompiledModule& module : modules) names.push_back(module.name);
    return names;
}

TEST(ModuleNames, AreTheSameInEveryCheckout) {
    for (const std::string checkout : {"", "../", "/home/one/project/", "/builds/7/x/"}) {
        EXPECT_THAT(names_given_to({{.source = checkout + "kernel.cu"},
                                    {.source = checkout + "src/x/kernel.cu"},
                                    {.source = checkout + "src/xy/./kernel.cu"},
                                    {.source = checkout + "test/xy/kernel.cu"},
                                    {.source = checkout + "src/x/other.cu"}}),
                    ElementsAre("kernel.cu", "x/kernel.cu", "src/xy/kernel.cu", "test/xy/kernel.cu", "other.cu"))
            << checkout;
    }
}

TEST(ModuleNames, AreNumberedOnlyWhereNothingElseTellsThemApart) {
    EXPECT_THAT(
        names_given_to({{.member = "a.o", .source = "/p/a.cu"},
                        {.member = "k.o", .source = "/p/x/k.cu"},
                        {.member = "k.o", .source = "/p/y/k.cu"},
                        {.member = "b.o #2"},
                        {.member = "b.o"},
                        {.member = "b.o"},
                        {},
                        {.source = "two\nlines.cu"}}),
        ElementsAre("a.o", "k.o (x/k.cu)", "k.o (y/k.cu)", "b.o #2", "b.o", "b.o #3", "module 7", "two lines.cu"));
}

}  // namespace
}  // namespace warpbench::test
