#include "inspect/edited_builds.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

namespace warpbench::test {
namespace {

using EditedBuilds = Sandbox;

TEST_F(EditedBuilds, ALiteralInConstantMemoryIsPartOfTheCode) {
    const auto build_with = [this](std::string_view literal) {
        const std::string source = fmt::format("__global__ void k(double* x) {{ *x *= {}; }}", literal);
        return build_text(work / "k.cu", source, {.target = {75}});
    };
    const Build before = build_with("0.123456789");
    const Build after = build_with("0.123456788");
    EXPECT_NE(hash_of_code(before), hash_of_code(after));
    EXPECT_NE(hash_of_kernel(before, before.kernels.at(0)), hash_of_kernel(after, after.kernels.at(0)));
    EXPECT_FALSE(has_code_of_hash(after, hash_of_code(before)));
    EXPECT_TRUE(has_code_of_hash(before, hash_of_code(before)));

    // A pin of Warpbench 0.1 has only the first half.
    const std::string hash = hash_of_code(before);
    EXPECT_TRUE(has_code_of_hash(before, hash.substr(0, hash.size() / 2)));
}

}  // namespace
}  // namespace warpbench::test
