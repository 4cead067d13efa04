#pragma once

#include "gpu/driver.hpp"

namespace warpbench::cupti {

// The part of CUPTI's binary interface that the library uses. It is declared here so that Warpbench builds with no
// toolkit; a test checks it against CUPTI's headers.

using Status = int;

constexpr Status success = 0;
constexpr Status has_another_subscriber = 39;

namespace domain {
constexpr int driver = 1;
constexpr int resource = 3;
constexpr int synchronize = 4;
}  // namespace domain

namespace resource {
constexpr std::uint32_t context_ending = 2;
constexpr std::uint32_t module_loaded = 6;
constexpr std::uint32_t module_unloading = 7;
}  // namespace resource

constexpr int concurrent_kernels = 10;
constexpr std::uint32_t forced_flush = 1;

struct DriverCall {
    static constexpr int entering = 0;

    int site = 0;
    const char* function_name = nullptr;
    void* parameters = nullptr;
    const cuda::Status* status = nullptr;
    const char* kernel = nullptr;
    cuda::Handle context = nullptr;
    std::uint32_t context_id = 0;
    std::uint64_t* user_data = nullptr;
    std::uint32_t correlation_id = 0;
};

struct LoadedModule {
    std::uint32_t id = 0;
    std::size_t cubin_bytes = 0;
    const char* cubin = nullptr;
};

struct ResourceEvent {
    cuda::Handle context = nullptr;
    cuda::Handle stream = nullptr;
    const LoadedModule* module = nullptr;
};

/// The start of a kernel's record, which every release since CUDA 11.0 has kept and only added to.
struct KernelRecord {
    int kind = 0;
    std::uint16_t cache_settings = 0;
    std::uint16_t registers = 0;
    std::uint64_t cache_partitioning = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
    std::uint64_t children_end_ns = 0;
    std::array<std::uint32_t, 3> device_context_and_stream{};
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint32_t static_shared_bytes = 0;
    std::uint32_t dynamic_shared_bytes = 0;
    std::array<std::uint32_t, 2> local_bytes{};
    std::uint32_t correlation_id = 0;
    std::int64_t grid_id = 0;
    const char* name = nullptr;
    std::array<std::uint64_t, 4> unused{};
    std::uint64_t graph_node_id = 0;
};

/// The parameters of cuLaunchKernel. Those of cuLaunchCooperativeKernel are the same, but end before `extra`.
struct PlainLaunch {
    cuda::Handle function = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned shared_bytes = 0;
    cuda::Handle stream = nullptr;
    void** arguments = nullptr;
    void** extra = nullptr;
};

/// The parameters of cuLaunchKernelEx.
struct ConfiguredLaunch {
    const cuda::LaunchConfig* config = nullptr;
    cuda::Handle function = nullptr;
    void** arguments = nullptr;
    void** extra = nullptr;
};

using Callback = void (*)(void* user, int domain, std::uint32_t id, const void* data);
using BufferWanted = void (*)(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records);
using BufferFilled = void (*)(cuda::Handle context, std::uint32_t stream, std::uint8_t* buffer, std::size_t bytes,
                              std::size_t used);

/// The entry points of libcupti.so.
struct Cupti {
    Status (*get_version)(std::uint32_t* version);
    Status (*result_string)(Status status, const char** text);
    Status (*subscribe)(void** subscriber, Callback callback, void* user);
    Status (*enable_callback)(std::uint32_t enable, void* subscriber, int domain, std::uint32_t id);
    Status (*enable_domain)(std::uint32_t enable, void* subscriber, int domain);
    Status (*callback_name)(int domain, std::uint32_t id, const char** name);
    Status (*register_buffers)(BufferWanted wanted, BufferFilled filled);
    Status (*enable_activity)(int kind);
    Status (*flush)(std::uint32_t flags);
    Status (*next_record)(std::uint8_t* buffer, std::size_t used, const KernelRecord** record);
    Status (*dropped_records)(cuda::Handle context, std::uint32_t stream, std::size_t* dropped);

    Result<> check(Status status) const;
};

/// Takes the CUPTI that the process has loaded already, as PyTorch does, or else the one at `path`.
Result<Cupti> load(const std::string& path);

}  // namespace warpbench::cupti
