#pragma once

#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"
#include "support/text.hpp"

namespace warpbench::test {

/// The kernels of the stand-in program. The stand-in driver plays them back by their names.
constexpr std::string_view app_source = R"(__constant__ float factor;
__device__ unsigned calls;

__global__ void adds(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] + 1;
}

__global__ void gathers(const float* const* rows, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = factor * rows[i % 2][i];
    if (i == 0) ++calls;
}

__global__ void adds_noisily(const float* in, void* out, int n) {
    atomicAdd(static_cast<float*>(out), in[n]);
}
)";

/// With this in its cubin, the stand-in driver has each kernel add one more, in half the time.
constexpr std::string_view mark_of_an_edit = "__device__ int adds_two;\n";

inline std::string launch_of_adds(int count) {
    return fmt::format("launch:_Z4addsPKfPfi:{}", count);
}
constexpr const char* launch_of_gathers = "launch:_Z7gathersPKPKfPfi:256";

/// A sandbox with app.cu, its cubin and the stand-ins for the driver and CUPTI.
class ProgramSandbox : public Sandbox {
protected:
    ProgramSandbox() {
        use_fake_gpu();
        set_variable("WARPBENCH_CUPTI", stand_ins() / "libcuda.so.1");
        write("app.cubin", build_file(write("app.cu", app_source)).cubin);
    }

    static fs::path stand_ins() { return environment_variable("LD_LIBRARY_PATH").value(); }

    /// Returns the command of a program that takes these steps, which tests/fake_driver/fake_program.cpp lists.
    std::vector<std::string> program(std::vector<std::string> steps) const {
        steps.insert(steps.begin(), {stand_ins() / "fake-program", work / "app.cubin"});
        return steps;
    }

    std::vector<std::string> on_program(std::vector<std::string> arguments, std::vector<std::string> steps) const {
        arguments.emplace_back("--");
        std::ranges::copy(program(std::move(steps)), std::back_inserter(arguments));
        return arguments;
    }
};

}  // namespace warpbench::test
