// Usage: warpbench-align-bench
// Times the comparison of two real kernels of about 20,000 instructions each. Compiling them is not timed.

#include "compare/comparison.hpp"
#include "toolchain/discovery.hpp"
#include "user/settings.hpp"

#include <benchmark/benchmark.h>

namespace {

using namespace warpbench;

/// Unrolled code in which few lines are unique.
constexpr std::string_view source = R"(
__device__ __forceinline__ void step(float (&sum)[ROWS], const float* a, int at) {
    const float x = a[at * 4096 + threadIdx.x];
    for (int i = 0; i < ROWS; ++i) sum[i] = sum[i] * x + (at == 300 ? BIAS : x);
}
#define TEN(code) code code code code code code code code code code
__global__ void tile(const float* __restrict__ a, float* __restrict__ out, int pitch) {
    float sum[ROWS];
    for (int i = 0; i < ROWS; ++i) sum[i] = out[i * pitch + threadIdx.x];
    int at = 0;
    TEN(TEN(TEN(step(sum, a, at++);)))
    for (int i = 0; i < ROWS; ++i) out[i * pitch + threadIdx.x] = sum[i];
}
)";

Inspection built(const char* rows, const char* bias) {
    const Toolkit toolkit = choose_toolkit(find_toolkits(load_settings().value()), "").value();
    auto build =
        compile(toolkit, {absolute_path("tile.cu"), std::string(source)}, {.defines = {{"ROWS", rows}, {"BIAS", bias}}})
            .value();
    return inspect(toolkit, std::make_shared<const Build>(std::move(build)), nullptr, {}).value();
}

enum class Part : std::uint8_t { alignment, whole };

void measure(benchmark::State& state, const char* rows, const char* bias, Part part) {
    const InspectionWithBlocks a{built("20", "1.0f")};
    const InspectionWithBlocks b{built(rows, bias)};
    const Comparison first = compare(a, b).value();
    const KernelPair& pair = first.pairs.at(0);
    while (state.KeepRunning()) {
        if (part == Part::whole) {
            benchmark::DoNotOptimize(compare(a, b));
        } else {
            benchmark::DoNotOptimize(
                ListingDiff(DiffView::sass, sass_lines(*pair.a), sass_lines(*pair.b), *pair.a_to_b));
        }
    }
    state.counters["a"] = static_cast<double>(*pair.a->kernel.resources.instructions);
    state.counters["b"] = static_cast<double>(*pair.b->kernel.resources.instructions);
    state.counters["changed_rows"] = static_cast<double>(pair.sass_diff->changed_rows());
}

void align(benchmark::State& state, const char* rows, const char* bias) {
    measure(state, rows, bias, Part::alignment);
}

void compare_whole(benchmark::State& state, const char* rows, const char* bias) {
    measure(state, rows, bias, Part::whole);
}

}  // namespace

BENCHMARK_CAPTURE(align, small_edit, "20", "x * x")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(align, other_tile, "19", "1.0f")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(compare_whole, other_tile, "19", "1.0f")->Unit(benchmark::kMillisecond);
BENCHMARK_MAIN();
