#include "inspect/trace_launches.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "names/kernel_lookup.hpp"

namespace warpbench::test {
namespace {

class LaunchesToTrace : public Sandbox {
protected:
    std::vector<LaunchToTrace> of(std::string_view name, const BlockChoice& choice = {},
                                  const std::optional<LaunchSpec>& launch = {}) const {
        const Function& kernel = *must(find_kernel(build.kernels, name));
        return must(TraceLaunches(build, *ptx_program(build)).of(kernel, launch, {}, choice));
    }

    std::vector<Dimensions> blocks_of(std::string_view name) const {
        const auto launches = of(name);
        std::vector<Dimensions> blocks(launches.size());
        std::ranges::transform(launches, blocks.begin(), [](const LaunchToTrace& each) { return each.launch.block; });
        return blocks;
    }

    LaunchSpec written(const std::string& keys) const {
        return must(parse_project("[launch.a]\nkernel = 'row'\nblock = 64\n" + keys, work / "k.warpbench.toml"))
            .launches.at(0);
    }

    Build build = build_text(work / "k.cu", R"(struct View { int rows; const double* data; float scale[3]; };
        extern "C" __global__ void sited(View view, float* __restrict__ out, float by, size_t n, int step) { out[n] = by; }
        void run(View view, float* out, int step) { sited<<<dim3(2, 3), 96, 16>>>(view, out, 0.1f, 500, step); }
        __global__ void row(short* v, int n) { v[threadIdx.x] = n; }
        __global__ void square(float* v) { v[threadIdx.y] = 1; }
        __global__ void __launch_bounds__(512) bounded(float* v) { v[threadIdx.y] = 1; }
        __global__ void __launch_bounds__(64) narrow(float* v) { *v = 1; })",
                             {.target = {90}});
};

TEST_F(LaunchesToTrace, TakeWhatTheSiteStates) {
    const auto launches = of("sited");
    ASSERT_EQ(launches.size(), 2);
    EXPECT_EQ(launches[0].launch.arguments.at(4).bytes.front(), 1);
    EXPECT_EQ(launches[1].launch.arguments.at(4).bytes.front(), 32);
    const auto& [launch, origin, name, line, stated, names] = launches.front();
    EXPECT_EQ(origin, LaunchOrigin::source);
    EXPECT_EQ(line, 3);
    EXPECT_EQ(stated, (StatedParts{true, true, true, false, {false, false, true, true, false}}));
    EXPECT_THAT(names, ElementsAre("view", "out", "by", "n", "step"));
    EXPECT_EQ(launch.grid, (Dimensions{2, 3, 1}));
    EXPECT_EQ(launch.block, (Dimensions{96, 1, 1}));
    EXPECT_EQ(launch.dynamic_shared_bytes, 16);
    EXPECT_THAT(launch.arguments.at(0).pointers, ElementsAre(Value::Pointer{8, 0}));
    EXPECT_EQ(launch.buffers.at(0).type, ScalarType::f64);
    EXPECT_EQ(launch.buffers.at(1).name, "out");
    EXPECT_EQ(launch.arguments.at(2).bytes, bytes_of(ScalarType::f32, 0.1));
    EXPECT_EQ(launch.arguments.at(3).bytes, bytes_of(ScalarType::u64, std::int64_t{500}));
}

TEST_F(LaunchesToTrace, StateOnlyTheBlockThatTheUserChose) {
    const LaunchToTrace chosen = of("sited", {.threads = 64, .sides = Dimensions{8, 8, 1}}).at(0);
    EXPECT_EQ(chosen.launch.block, (Dimensions{8, 8, 1}));
    EXPECT_EQ(chosen.stated, (StatedParts{.block = true, .arguments = std::vector<bool>(5)}));
}

TEST_F(LaunchesToTrace, AreTheUsualShapesWithinTheBounds) {
    EXPECT_THAT(blocks_of("row"), ElementsAre(Dimensions{256, 1, 1}, Dimensions{128, 1, 1}));
    EXPECT_THAT(blocks_of("square"), ElementsAre(Dimensions{16, 16, 1}, Dimensions{32, 8, 1}, Dimensions{32, 32, 1}));
    EXPECT_THAT(blocks_of("bounded"), ElementsAre(Dimensions{16, 16, 1}, Dimensions{32, 8, 1}));
    EXPECT_THAT(blocks_of("narrow"), ElementsAre(Dimensions{64, 1, 1}));
    EXPECT_EQ(of("narrow").at(0).origin, LaunchOrigin::guess);
    EXPECT_EQ(of("narrow").at(0).stated, StatedParts{.arguments = {false}});

    build =
        build_text(work / "k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry k()\n.reqntid 8, 4\n{ ret; }",
                   {.target = {90}});
    EXPECT_THAT(blocks_of("k"), ElementsAre(Dimensions{8, 4, 1}));
    EXPECT_TRUE(of("k").at(0).stated.block);
}

TEST_F(LaunchesToTrace, NeedNeitherSourceNorPtx) {
    build.ptx.clear();
    build.source_kernels.clear();
    const Launch launch = of("row").at(0).launch;
    EXPECT_EQ(launch.buffers.at(0).type, ScalarType::i16);
    EXPECT_EQ(launch.arguments.at(1).bytes, bytes_of(ScalarType::i32, std::int64_t{1} << 20));
    EXPECT_EQ(of("sited").at(0).launch.buffers.size(), 2);
}

TEST_F(LaunchesToTrace, DoNotStateWhatRestsOnAMadeUpNumber) {
    const auto stated = [this](const std::string& keys) { return of("row", {}, written(keys)).at(0).stated; };
    const std::string plain = "grid = 2\nargs = [{ buffer = 'i16', count = 128, file = 'gone.npy' }, { i32 = 128 }]\n";
    EXPECT_EQ(stated(plain), (StatedParts{true, true, true, true, {true, true}}));
    EXPECT_EQ(of("row", {}, written(plain)).at(0).launch.buffers.at(0).name, "v");
    EXPECT_EQ(stated("grid = 'sm_count'\nargs = [{ buffer = 'i16', file = 'gone.npy' }, { i32 = 1 }]"),
              (StatedParts{true, false, true, false, {true, true}}));
    EXPECT_EQ(of("row", {}, written(plain + "guess = true")).at(0).origin, LaunchOrigin::guess);
}

}  // namespace
}  // namespace warpbench::test
