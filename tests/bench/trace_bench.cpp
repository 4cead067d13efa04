// Usage: warpbench-trace-bench
// Times the trace and the findings of each large launch of the tests, after its SASS. Then it times what tracing adds
// to a build of 200 kernels that have no stated launch.

#include "inspect/traced_kernel.hpp"
#include "launch/launch_choice.hpp"
#include "project/source.hpp"
#include "toolchain/discovery.hpp"
#include "user/settings.hpp"

#include <benchmark/benchmark.h>

namespace {

using namespace warpbench;

/// Half of the kernels are products of matrices, whose loops use up all the effort that a guessed launch is given.
constexpr std::string_view kernels_of_a_size = R"(
__global__ void scale_N(const float* in, float* out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = N * in[2 * i];
}
__global__ void sum_N(const float* in, float* out) {
    __shared__ float part[256];
    part[threadIdx.x] = N * in[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
        __syncthreads();
        if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
__global__ void naive_N(const float* a, const float* b, float* c, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = N;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
__global__ void tiled_N(const float* a, const float* b, float* c, int n) {
    __shared__ float as[16][16], bs[16][16];
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    float sum = N;
    for (int base = 0; base < n; base += 16) {
        as[threadIdx.y][threadIdx.x] = a[row * n + base + threadIdx.x];
        bs[threadIdx.y][threadIdx.x] = b[(base + threadIdx.y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
)";

Inspection inspection_of(const Snapshot& snapshot) {
    const Toolkit toolkit = choose_toolkit(find_toolkits(load_settings().value()), "").value();
    const CompileOptions uncached{.cache = std::nullopt};
    auto build = std::make_shared<const Build>(compile(toolkit, snapshot, {}, uncached).value());
    return inspect(toolkit, std::move(build), nullptr, uncached).value();
}

void trace_large_launch(benchmark::State& state, const Inspection& inspection, const Project& project,
                        const Function& kernel) {
    const Parameters parameters = project.parameters_with({}, {}).value();
    while (state.KeepRunning()) {
        KernelTracer tracer(inspection);
        benchmark::DoNotOptimize(
            tracer.trace(kernel, choose_launch(project.launches, kernel), parameters, {}, TraceDepth::quick).value());
    }
}

void build_200_kernels(benchmark::State& state) {
    Snapshot snapshot{absolute_path("many.cu"), ""};
    for (int number = 2; number < 52; ++number)
        snapshot.text += replace_all(kernels_of_a_size, "N", std::to_string(number));
    using Seconds = std::chrono::duration<double>;
    while (state.KeepRunning()) {
        const auto start = std::chrono::steady_clock::now();
        InspectionWithBlocks inspected = with_blocks(inspection_of(snapshot), {}, {}, {});
        const Seconds without = std::chrono::steady_clock::now() - start;
        if (!add_traces(inspected, {}, {}, {})) state.SkipWithError("the traces failed");
        const Seconds with = std::chrono::steady_clock::now() - start;
        state.counters["ratio"] = with / without;
    }
}

}  // namespace

int main(int count, char** arguments) try {
    benchmark::Initialize(&count, arguments);
    const fs::path source = SOURCE_FOLDER "/tests/fixtures/traces/large.cu";
    const fs::path project_path = fs::path(source).replace_extension(".warpbench.toml");
    const Project project = parse_project(read_file(project_path).value(), project_path).value();
    const Inspection large = inspection_of(load_snapshot(source).value());
    for (const Function& kernel : large.build->kernels) {
        const auto measure = [&](benchmark::State& state) { trace_large_launch(state, large, project, kernel); };
        benchmark::RegisterBenchmark(kernel.name.c_str(), measure)->Unit(benchmark::kMillisecond);
    }
    benchmark::RegisterBenchmark("build_200_kernels", build_200_kernels)
        ->Unit(benchmark::kMillisecond)
        ->Iterations(1)
        ->Repetitions(3);
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
