// A stand-in for CUPTI, which tests name in WARPBENCH_CUPTI. It is part of the stand-in driver's library.
//
//   FAKE_CUPTI_TAKEN    another tool has subscribed

#include "fake_cupti.hpp"

#include "../../app/inject/cupti.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <vector>

namespace cupti = warpbench::cupti;

namespace {

constexpr auto function_names = std::to_array<std::string_view>(
    {"", "cuLaunchKernelEx", "cuLaunchKernel", "cuLaunchCooperativeKernelMultiDevice", "cuStreamBeginCapture_v2",
     "cuStreamEndCapture", "cuGraphLaunch", "cuTexObjectCreate"});
constexpr int no_more_records = 12;

/// The library's thread flushes until the process ends, so this is never destroyed.
struct Subscription {
    cupti::Callback callback = nullptr;
    void* user = nullptr;
    std::set<std::pair<int, std::uint32_t>> enabled;
    cupti::BufferWanted wanted = nullptr;
    cupti::BufferFilled filled = nullptr;
    std::uint32_t correlation_id = 0;
    std::mutex mutex;
    std::set<std::string> names;
    std::vector<cupti::KernelRecord> records;
};

Subscription& subscription() {
    static auto* const only = new Subscription;
    return *only;
}

void call_back(int domain, std::uint32_t id, const void* data) {
    const Subscription& tool = subscription();
    if (tool.enabled.contains({domain, id})) tool.callback(tool.user, domain, id, data);
}

}  // namespace

void fake_cupti::inject() {
    static bool is_started = false;
    const char* path = std::getenv("CUDA_INJECTION64_PATH");
    if (path == nullptr || std::exchange(is_started, true)) return;
    void* library = ::dlopen(path, RTLD_NOW);
    if (library == nullptr) std::abort();
    reinterpret_cast<int (*)()>(::dlsym(library, "InitializeInjection"))();
}

int fake_cupti::call(const char* function, void* parameters, const char* kernel, void* context,
                     const std::function<int()>& body) {
    const auto id = static_cast<std::uint32_t>(std::ranges::find(function_names, function) - function_names.begin());
    int status = 0;
    cupti::DriverCall data{
        0, function, parameters, &status, kernel, context, 1, nullptr, ++subscription().correlation_id};
    call_back(cupti::domain::driver, id, &data);
    status = body();
    data.site = 1;
    call_back(cupti::domain::driver, id, &data);
    return status;
}

void fake_cupti::note_module(void* context, std::uint32_t id, std::string_view cubin) {
    const cupti::LoadedModule module{id, cubin.size(), cubin.data()};
    const cupti::ResourceEvent event{context, nullptr, &module};
    call_back(cupti::domain::resource, cupti::resource::module_loaded, &event);
}

void fake_cupti::note_kernel(const std::string& name, const warpbench::cuda::LaunchConfig& config,
                             std::uint64_t nanoseconds, bool is_in_graph) {
    Subscription& tool = subscription();
    const std::scoped_lock lock(tool.mutex);
    if (tool.wanted == nullptr) return;
    tool.records.push_back({.kind = cupti::concurrent_kernels,
                            .registers = 77,
                            .start_ns = 1000,
                            .end_ns = 1000 + nanoseconds,
                            .grid = config.grid,
                            .block = config.block,
                            .dynamic_shared_bytes = config.shared_bytes,
                            .correlation_id = tool.correlation_id,
                            .name = tool.names.insert(name).first->c_str(),
                            .graph_node_id = is_in_graph ? 1U : 0U});
}

void fake_cupti::note_synchronize() {
    call_back(cupti::domain::synchronize, 0, nullptr);
}

extern "C" {

int cuptiGetVersion(std::uint32_t* version) {
    *version = 130000;
    return cupti::success;
}
int cuptiGetResultString(int /*status*/, const char** text) {
    *text = "CUPTI_ERROR_FAKE";
    return cupti::success;
}
int cuptiSubscribe(void** /*subscriber*/, cupti::Callback callback, void* user) {
    if (std::getenv("FAKE_CUPTI_TAKEN") != nullptr) return cupti::has_another_subscriber;
    subscription().callback = callback;
    subscription().user = user;
    return cupti::success;
}
int cuptiEnableCallback(std::uint32_t /*enable*/, void* /*subscriber*/, int domain, std::uint32_t id) {
    subscription().enabled.emplace(domain, id);
    return cupti::success;
}
int cuptiEnableDomain(std::uint32_t enable, void* subscriber, int domain) {
    return cuptiEnableCallback(enable, subscriber, domain, 0);
}
int cuptiGetCallbackName(int /*domain*/, std::uint32_t id, const char** name) {
    if (id >= function_names.size()) return 1;
    *name = function_names.at(id).data();
    return cupti::success;
}
int cuptiActivityRegisterCallbacks(cupti::BufferWanted wanted, cupti::BufferFilled filled) {
    subscription().wanted = wanted;
    subscription().filled = filled;
    return cupti::success;
}
int cuptiActivityEnable(int kind) {
    return kind == cupti::concurrent_kernels ? cupti::success : 1;
}
int cuptiActivityFlushAll(std::uint32_t /*flags*/) {
    Subscription& tool = subscription();
    const std::scoped_lock lock(tool.mutex);
    while (!tool.records.empty()) {
        std::uint8_t* buffer = nullptr;
        std::size_t bytes = 0;
        std::size_t most_records = 0;
        tool.wanted(&buffer, &bytes, &most_records);
        const std::size_t count = std::min(tool.records.size(), bytes / sizeof(cupti::KernelRecord));
        std::memcpy(buffer, tool.records.data(), count * sizeof(cupti::KernelRecord));
        tool.records.erase(tool.records.begin(), tool.records.begin() + static_cast<std::ptrdiff_t>(count));
        tool.filled(nullptr, 0, buffer, bytes, count * sizeof(cupti::KernelRecord));
    }
    return cupti::success;
}
int cuptiActivityGetNextRecord(const std::uint8_t* buffer, std::size_t used, const cupti::KernelRecord** record) {
    const auto* first = reinterpret_cast<const cupti::KernelRecord*>(buffer);
    *record = *record == nullptr ? first : *record + 1;
    return *record < first + (used / sizeof *first) ? cupti::success : no_more_records;
}
int cuptiActivityGetNumDroppedRecords(void* /*context*/, std::uint32_t /*stream*/, std::size_t* dropped) {
    *dropped = 0;
    return cupti::success;
}

}  // extern "C"
