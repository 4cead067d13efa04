#include "measure/proposal.hpp"

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "inspect/inspection.hpp"
#include "measure/kernel_to_time.hpp"
#include "names/kernel_lookup.hpp"
#include "parse/binary/cubin.hpp"
#include "project/launch_text.hpp"

namespace warpbench::test {
namespace {

class Proposals : public Sandbox, public testing::WithParamInterface<const char*> {
protected:
    LaunchDraft propose(const Build& build, std::string_view name) const {
        const Function& kernel = *must(find_kernel(build.kernels, name));
        return propose_launch(build, *ptx_program(build), kernel,
                              must(signature_of(toolkit(GetParam()), build, kernel, {})), {});
    }

    Result<RunnableKernel> prepare(const Build& build, const LaunchDraft& draft) const {
        const KernelToTime to_time{toolkit(GetParam()), std::make_shared<const Build>(build), draft.launch,
                                   must(with_parameters(Project(), draft.parameters)).parameters};
        return make_runnable(to_time, Gpu{.name = "", .driver = "", .driver_cuda = "", .sm_count = 4}, {});
    }

    Build build(std::string_view text, std::vector<std::string> flags = {}) const {
        return build_text(work / "k.cu", text, {.target = {90}, .flags = std::move(flags)}, GetParam());
    }
};

INSTANTIATE_TEST_SUITE_P(Toolkits, Proposals, testing::Values("12.4", "13.0"));

TEST_P(Proposals, HaveTheNamesAndTypesOfTheParameters) {
    const auto draft =
        propose(build(R"(extern "C" __global__ void scale(const double2* in, double2* out, float by, unsigned n) {
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) out[i] = {in[i].x * by, 0}; })"),
                "scale");
    EXPECT_EQ(draft.parameters, (ParameterExpressions{{"n", "1048576"}}));
    EXPECT_EQ(launch_table(draft.launch), R"toml([launch.scale]
kernel = "scale"
guess = true
grid = "cdiv(n, block_size)"
block = 256
args = [
  { name = "in", buffer = "f64x2", count = "n", fill = "random" },
  { name = "out", buffer = "f64x2", count = "n", output = true },
  { name = "by", f32 = 1.0 },
  { name = "n", u32 = "n" },
]
)toml");
}

TEST_P(Proposals, FillEachBufferForWhatTheCodeDoesWithIt) {
    const auto draft = propose(build(R"(struct Two { float *read, *written; };
        __device__ __noinline__ void hide(float* p) { *p = 1; }
        __global__ void k(Two two, float* both, int* lock, float* hidden, int block_size) {
            two.written[threadIdx.x] = two.read[block_size];
            both[threadIdx.x] += 1;
            atomicExch(lock, 0);
            hide(hidden); })"),
                               "k");
    const auto& arguments = draft.launch.arguments;
    const auto role = [](const ArgumentSpec& spec) { return std::pair(spec.fill, spec.output); };
    EXPECT_EQ(role(arguments.at(0).fields.at(0)), std::pair(Fill::random, false));
    EXPECT_EQ(role(arguments.at(0).fields.at(1)), std::pair(Fill::none, true));
    EXPECT_EQ(role(arguments.at(1)), std::pair(Fill::random, true));
    EXPECT_EQ(role(arguments.at(2)), std::pair(Fill::zeros, true));
    EXPECT_EQ(role(arguments.at(3)), std::pair(Fill::random, true));
    EXPECT_EQ(draft.parameters.at(0).first, "block_size_2") << "it would change the grid of every other launch";
}

TEST_P(Proposals, CoverWhatKernelsNeed) {
    const Build needs = build_file(source_path("tests/fixtures/launches/needs.cu"), {.target = {90}}, GetParam());
    const auto text = [&](const char* kernel) { return launch_table(propose(needs, kernel).launch); };
    for (const char* part : {"bool = true", "i8 = 1", "u16 = 1", "i64 = 1", "f16 = 1.0", "bf16 = 1.0", "f32x4 = 1.0",
                             "u8x3 = 1", "f16x2 = 1.0"})
        EXPECT_THAT(text("scalars"), HasSubstr(std::string(", ") + part));
    EXPECT_THAT(text("halves"), HasSubstr(R"({ name = "b", buffer = "bf16", count = "n", fill = "random" })"));
    EXPECT_THAT(text("by_symbols"), testing::AllOf(HasSubstr(R"("coefficients", array = "f32")"),
                                                   HasSubstr(R"("target", buffer = "f32")"), Not(HasSubstr("calls"))));
    EXPECT_THAT(text("whole_grid"), HasSubstr("cooperative = true"));
    EXPECT_THAT(text("neighbours"), HasSubstr("cluster = 2"));
    EXPECT_THAT(must(prepare(needs, propose(needs, "by_struct"))).launch.arguments.at(0).pointers,
                ElementsAre(Value::Pointer{8, 0}, Value::Pointer{40, 1}));
    for (const Function& kernel : needs.kernels)
        EXPECT_EQ(error_of(prepare(needs, propose(needs, kernel.name))), "no error");
}

TEST_P(Proposals, FitAwkwardSignatures) {
    const Build awkward = build(R"(
        struct __attribute__((packed)) Packed { char c; float* p; short s; };
        struct Base { int n; }; struct Derived : Base { union { float f; double d; }; unsigned a : 3, b : 5; float* rows[2]; };
        struct Empty {}; enum class Mode : char { on }; struct Node { Node* next; };
        namespace { __global__ void hidden(Packed p, Derived d, Empty, Mode, Node* list, void* raw, float** table) { *p.p = *d.rows[1]; } }
        void use() { hidden<<<1, 1>>>({}, {}, {}, {}, 0, 0, 0); }
        template <class T, int N> __global__ void __launch_bounds__(64) tile(T (*grid)[N]) { extern __shared__ int s[]; grid[0][0] = s[0]; }
        template __global__ void tile<short, 8>(short (*)[8]);
        __global__ void twin(int) {} __global__ void twin(float) {})");
    ASSERT_EQ(awkward.kernels.size(), 4);
    for (const Function& kernel : awkward.kernels)
        EXPECT_EQ(error_of(prepare(awkward, propose(awkward, kernel.name))), "no error");
    EXPECT_EQ(must(prepare(awkward, propose(awkward, "hidden"))).launch.arguments.at(0).pointers.at(0).offset, 1);
    EXPECT_THAT(launch_table(propose(awkward, "tile").launch),
                testing::ContainsRegex("block = 64\ndynamic_shared = .*\"i16\", count = \"8 \\* N\""));
}

TEST_P(Proposals, GoBySizesForPtxAndHonourItsRequiredBlock) {
    const Build ptx = build_text(
        work / "k.ptx",
        ".version 8.0\n.target sm_90\n.address_size 64\n.entry k(.param .u64 a, .param .u32 b)\n.reqntid 128\n{ ret; }",
        {.target = {90}}, GetParam());
    LaunchDraft draft = propose(ptx, "k");
    EXPECT_EQ(must(prepare(ptx, draft)).launch.buffers.size(), 1);
    draft.launch.block = {"64"};
    EXPECT_THAT(error_of(prepare(ptx, draft)), HasSubstr("block: the kernel requires a block of 128x1x1 threads"));
}

TEST_P(Proposals, AnRdcBuildIsLinkedFirst) {
    const Build relocatable =
        build("__device__ int twice(int); __global__ void k(int* out) { *out = twice(*out); }", {"-rdc=true"});
    LaunchDraft draft = propose(relocatable, "k");
    EXPECT_THAT(error_of(prepare(relocatable, draft)),
                HasSubstr("compile_error: the -rdc build does not link: nothing defines twice(int)"));
    draft.launch.link = {write("twice.cu", "__device__ int twice(int x) { return 2 * y; }")};
    EXPECT_THAT(error_of(prepare(relocatable, draft)), testing::ContainsRegex("link: .*twice.cu:1: .*\"y\""));
    write("twice.cu", "__device__ int twice(int x) { return 2 * x; }");
    EXPECT_TRUE(is_relocatable(relocatable.cubin));
    EXPECT_FALSE(is_relocatable(must(prepare(relocatable, draft)).cubin));
}

}  // namespace
}  // namespace warpbench::test
