#pragma once

#include <gmock/gmock.h>

#include <array>

namespace warpbench::test {

inline const char* const roofs_source = "tests/fixtures/profiles/roofs.cu";

/// A kernel of that file, with the operations that each of its threads does.
struct KnownRoof {
    const char* kernel;
    const char* precision;
    double fewest_flops;
    double most_flops = fewest_flops;

    /// A rate is a count over clocks that ncu reads in several passes, so it is not exact.
    testing::Matcher<double> has_its_flops() const {
        return testing::AllOf(testing::Gt(0.97 * fewest_flops), testing::Lt(1.03 * most_flops));
    }
};

inline constexpr auto known_roofs = std::to_array<KnownRoof>({
    {"singles", "FP32", 64 * 2},
    {"halves", "FP16", 64 * 8, 64 * 10},
    {"brain_floats", "FP16", 64 * 4},
    {"stored_as_halves", "FP32", 1},
    {"tensor_halves", "FP16 tensor", 64 * 128},
    {"tensor_bytes", "INT8 tensor", 64 * 256},
});

inline double flops_a_thread(double gigaflops, double duration_us) {
    constexpr double threads = 1048576;
    return gigaflops * duration_us * 1e3 / threads;
}

}  // namespace warpbench::test
