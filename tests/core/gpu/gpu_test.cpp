#include "gpu/driver.hpp"
#include "gpu/fill.hpp"
#include "gpu/helper_kernels.hpp"
#include "harness/sandbox.hpp"
#include "harness/toolkits.hpp"

#include <algorithm>
#include <cstring>

namespace warpbench::test {
namespace {

template <class T>
std::vector<T> filled(const Buffer& buffer) {
    std::vector<T> values(buffer.count);
    std::memcpy(values.data(), fill_bytes(buffer, 0, buffer.count).data(), buffer.bytes());
    return values;
}

TEST(Fills, DependOnSeedAndPositionButNotOnPieces) {
    const auto random = [](std::uint64_t seed, std::uint64_t position) {
        return Buffer{"b", ScalarType::f32, 4000, Fill::random, -1.0, 1.0, seed, position};
    };
    const auto whole = fill_bytes(random(1, 0), 0, 4000);
    EXPECT_EQ(whole, fill_bytes(random(1, 0), 0, 7) + fill_bytes(random(1, 0), 7, 3993));
    EXPECT_NE(whole, fill_bytes(random(2, 0), 0, 4000));
    EXPECT_NE(whole, fill_bytes(random(1, 1), 0, 4000));
    const auto [low, high] = std::ranges::minmax(filled<float>(random(1, 0)));
    EXPECT_TRUE(low >= -1 && low < -0.99F && high < 1 && high > 0.99F) << low << ' ' << high;
    EXPECT_EQ(fill_bytes({"b", ScalarType::u8, 300, Fill::ramp}, 254, 3), std::string("\xFE\xFF\0", 3));
}

TEST(Fills, StayInTheirRange) {
    const auto [low, high] = std::ranges::minmax(
        filled<std::int8_t>({"b", ScalarType::i8, 1000, Fill::random, std::int64_t{-3}, std::int64_t{2}}));
    EXPECT_EQ(std::pair(+low, +high), std::pair(-3, 1));
    // Rounding to so few digits would often reach 2.
    EXPECT_EQ(std::ranges::max(filled<std::uint16_t>({"b", ScalarType::bf16, 10000, Fill::random, 1.0, 2.0})), 0x3FFF);
    EXPECT_THAT(filled<std::uint16_t>({"b", ScalarType::f16, 2, Fill::constant, std::int64_t{0x3E00}}),
                ElementsAre(0x3E00, 0x3E00));
}

using DriverInterface = Sandbox;

TEST_F(DriverInterface, OurNumbersAreThoseOfCudaH) {
    using namespace cuda;
    const std::vector<std::pair<int, const char*>> numbers{
        {status::out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY"},
        {status::stub_library, "CUDA_ERROR_STUB_LIBRARY"},
        {status::no_device, "CUDA_ERROR_NO_DEVICE"},
        {status::no_binary_for_gpu, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
        {status::unsupported_ptx_version, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"},
        {device_attribute::max_block_x + 2, "CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z"},
        {device_attribute::max_grid_x + 2, "CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z"},
        {device_attribute::sm_count, "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT"},
        {device_attribute::l2_bytes, "CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE"},
        {device_attribute::capability_major, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"},
        {device_attribute::capability_minor, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR"},
        {device_attribute::max_shared_per_block, "CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"},
        {function_attribute::max_threads_per_block, "CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK"},
        {function_attribute::static_shared_bytes, "CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES"},
        {function_attribute::registers, "CU_FUNC_ATTRIBUTE_NUM_REGS"},
        {function_attribute::max_dynamic_shared_bytes, "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"},
        {status::not_found, "CUDA_ERROR_NOT_FOUND"},
        {status::illegal_address, "CUDA_ERROR_ILLEGAL_ADDRESS"},
        {status::launch_timeout, "CUDA_ERROR_LAUNCH_TIMEOUT"},
        {status::failed_assert, "CUDA_ERROR_ASSERT"},
        {status::stack_error, "CUDA_ERROR_HARDWARE_STACK_ERROR"},
        {status::illegal_instruction, "CUDA_ERROR_ILLEGAL_INSTRUCTION"},
        {status::misaligned_address, "CUDA_ERROR_MISALIGNED_ADDRESS"},
        {status::launch_failed, "CUDA_ERROR_LAUNCH_FAILED"},
        {device_attribute::cooperative_launch, "CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH"},
        {device_attribute::cluster_launch, "CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH"},
        {function_attribute::needs_cluster, "CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET"},
        {function_attribute::required_cluster_x + 2, "CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH"},
        {function_attribute::allow_large_cluster, "CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED"},
        {LaunchAttribute::cooperative, "CU_LAUNCH_ATTRIBUTE_COOPERATIVE"},
        {LaunchAttribute::cluster, "CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION"},
        {sizeof(LaunchAttribute), "sizeof(CUlaunchAttribute)"},
        {offsetof(LaunchAttribute, value), "offsetof(CUlaunchAttribute, value)"},
        {sizeof(LaunchConfig), "sizeof(CUlaunchConfig)"},
        {offsetof(LaunchConfig, attributes), "offsetof(CUlaunchConfig, attrs)"},
        {LaunchAttribute::access_policy, "CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW"},
        {function_attribute::shared_carveout, "CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT"},
        {pointer_attribute::memory_type, "CU_POINTER_ATTRIBUTE_MEMORY_TYPE"},
        {pointer_attribute::is_managed, "CU_POINTER_ATTRIBUTE_IS_MANAGED"},
        {pointer_attribute::device, "CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL"},
        {pointer_attribute::range_start, "CU_POINTER_ATTRIBUTE_RANGE_START_ADDR"},
        {pointer_attribute::range_bytes, "CU_POINTER_ATTRIBUTE_RANGE_SIZE"},
        {host_memory, "CU_MEMORYTYPE_HOST"},
        {host_alloc_device_map, "CU_MEMHOSTALLOC_DEVICEMAP"}};
    std::string source = "#include <cuda.h>\n";
    for (const auto& [ours, name] : numbers) source += fmt::format("static_assert({0} == {1}, \"{1}\");\n", ours, name);
    const Build build = build_text(work / "numbers.cu", source);
    EXPECT_TRUE(build.ok()) << build.diagnostics.at(0).message;
}

TEST_F(DriverInterface, TheTimersKernelsAssembleForTheOldestAndNewestTargets) {
    EXPECT_EQ(build_text(work / "h.ptx", helper_kernels_ptx, {.target = {50}}, "12.4").kernels.size(), 5);
    EXPECT_EQ(build_text(work / "h.ptx", helper_kernels_ptx, {.target = {121}}).kernels.size(), 5);
}

}  // namespace
}  // namespace warpbench::test
