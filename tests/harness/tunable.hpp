#pragma once

#include <string_view>

namespace warpbench::test {

/// The stand-in driver does what the name of `How` says. Each `How` has code of its own, and `U` above 2 changes none.
/// A block of 16 has a race.
constexpr std::string_view tunable_source = R"(
struct plainly { enum { value = 2 }; };
struct quickly { enum { value = 3 }; };
struct slowly { enum { value = 4 }; };
struct wrongly_quickly { enum { value = 5 }; };
struct luckily_quickly { enum { value = 6 }; };
struct partly_quickly { enum { value = 7 }; };
struct faults { enum { value = 8 }; };
struct hangs { enum { value = 9 }; };
template <class How, int B, int U = 1>
__global__ void adds(const float* in, float* out, int n) {
    static_assert(B != 48, "no block of 48");
    __shared__ float staged[B == 64 ? 100000 : B];
    staged[B == 16 ? 0 : threadIdx.x] = in[threadIdx.x % n];
    __syncthreads();
    if (threadIdx.x < n) out[threadIdx.x] = staged[0] * int(How::value) + (U > 2 ? 2 : U);
}
)";

constexpr std::string_view tunable_project = R"(instances = ["adds<plainly, 32>"]

[launch.l]
kernel = "adds"
grid = 1
block = "B"
args = [{ buffer = "f32", count = 8, fill = "random" }, { buffer = "f32", count = 8, output = true }, { i32 = 8 }]
)";

}  // namespace warpbench::test
