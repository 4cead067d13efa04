#include "inspect/source_launch.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "launch/expression.hpp"
#include "names/kernel_lookup.hpp"

namespace warpbench::test {
namespace {

class SourceLaunches : public Sandbox, public testing::WithParamInterface<const char*> {
protected:
    static std::string stated_of(const Build& build, std::string_view kernel) {
        const SourceLaunch launch = launch_in_source(build, *must(find_kernel(build.kernels, kernel)));
        if (!launch.block) return "no block";
        const auto [x, y, z] = *launch.block;
        std::string text = fmt::format("{}x{}x{}", x, y, z);
        if (!launch.grid.empty()) text += " grid " + join(launch.grid, ",");
        if (!launch.dynamic_shared.empty()) text += " shared " + launch.dynamic_shared;
        if (const auto& last = launch.arguments.back()) text += " n " + to_text(*last);
        return text;
    }
};

INSTANTIATE_TEST_SUITE_P(Toolkits, SourceLaunches, testing::Values("12.4", "13.0"));

TEST_P(SourceLaunches, StateOnlyWhatIsCertain) {
    const Build build = build_file(source_path("tests/fixtures/launches/sites.cu"),
                                   {.target = {90}, .defines = {{"FROM_A_FLAG", "96"}}}, GetParam());
    ASSERT_TRUE(build.ok()) << build.first_error().message;
    std::size_t checked = 0;
    for (std::string_view line : split_lines(build.snapshot.text)) {
        if (!consume(line, "// ") || !contains(line, " -> ")) continue;
        EXPECT_EQ(stated_of(build, before(line, " -> ")), after(line, " -> ")) << line;
        ++checked;
    }
    EXPECT_EQ(checked, build.kernels.size());
}

TEST_P(SourceLaunches, FollowUnsavedHeadersAndComeBackFromTheCache) {
    const fs::path header = write("k.cuh", "constexpr int threads = 32;");
    const Snapshot snapshot{.path = work / "k.cu",
                            .text =
                                "#include \"k.cuh\"\n__global__ void k(int n) {}\n"
                                "void run() { k<<<1, threads>>>(3); }",
                            .headers = {{header, {"constexpr int threads = 64;"}}}};
    const auto is_cached = [&] {
        const Build build = must(compile(toolkit(GetParam()), snapshot, {.target = {90}}, {}));
        EXPECT_EQ(stated_of(build, "k"), "64x1x1 grid 1,1,1 shared 0 n 3");
        EXPECT_EQ(parameters_in_source(build, build.kernels.at(0)).at(0).name, "n");
        return build.from_cache;
    };
    // The cache does not trust a file that has only just been written.
    EXPECT_TRUE(eventually(is_cached));
}

}  // namespace
}  // namespace warpbench::test
