// A stand-in for libcuda.so.1, so that the real runner can be tested with no GPU. It runs no machine code: it checks
// the order of the calls, records them, and plays back what a kernel's name says. It is never installed.
//
//   FAKE_CUDA_LOG       a file that gets a line for each launch
//   FAKE_CUDA_PARAMS    the sizes of the user's kernel's parameters, as "8,8,4", so that they can be logged
//   FAKE_CUDA_INIT      the status that cuInit returns
//   FAKE_CUDA_ARCH      the compute capability, as 86; 90 by default
//   FAKE_CUDA_GPUS      how many there are; 1 by default
//   FAKE_CUDA_NO_SWAPS  a launch pays no heed to a function that a callback has put in its parameters
//
// A kernel misbehaves if its name has "faults", "traps", "hangs", "crashes", "prints" or "reams" in it, and takes a
// tenth longer with "slowly" and half as long with "quickly". One with "adds" is (const float* in, float* out, int n),
// and sets out = in + 1: "wrongly" at index 7, "partly" without the last three, and "beyond" with two more.
// With "luckily" it is right only for the input that the process was given first. If its cubin has the word
// "adds_two" in it, it adds 2 in half the time. With "noisily", the last bit depends on whether a tool is injected.
//
// One with "gathers" is (const float* const* rows, float* out, int n). It sets out[i] = factor * rows[i % 2][i], where
// `factor` is a variable of its module, and adds 1 to the variable `calls`.

#include "../../app/inject/cupti.hpp"
#include "fake_cupti.hpp"
#include "gpu/driver.hpp"
#include "gpu/mix.hpp"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr int ok = 0;
constexpr int invalid_value = 1;
constexpr int invalid_context = 201;
constexpr int no_binary_for_gpu = 209;
constexpr int not_found = 500;
constexpr int not_ready = 600;
constexpr int illegal_address = 700;
constexpr int illegal_instruction = 715;
constexpr std::size_t guard_bytes = 65536;
constexpr std::size_t variable_bytes = 4096;
constexpr std::size_t memory_bytes = std::size_t{1} << 30U;

/// As a real driver does, this reserves the GPU's addresses in the process.
std::uint64_t first_address() {
    static void* const reserved =
        ::mmap(nullptr, 64 * memory_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return reinterpret_cast<std::uintptr_t>(reserved);
}

struct Module {
    std::string image;
    std::map<std::string, std::uint64_t> variables{};
};

struct Function {
    std::string name;
    Module* module = nullptr;

    auto operator<=>(const Function&) const = default;
};

struct RecordedLaunch {
    warpbench::cuda::LaunchConfig config;
    const Function* function = nullptr;
};

/// The threads that read a launch's memory all enter the context at once.
std::atomic<bool> has_context = false;

struct State {
    int fault = ok;
    bool in_flight = false;
    std::string last_kernel;
    std::list<Module> modules;
    std::set<Function> functions;
    std::map<std::uint64_t, std::string> memory_kinds;
    bool is_recording = false;
    std::vector<RecordedLaunch> graph;
    std::map<std::uint64_t, std::string> memory;
    std::size_t allocated = 0;
    std::uint64_t next_address = first_address();
    std::uint32_t host_flag = 0;
    std::uint32_t ticket = 0;
    unsigned samples = 0;
    std::optional<float> first_input;
    double last_microseconds = 0;  ///< 0 after a kernel of the user's
    int max_dynamic_shared = 48 * 1024;
} state;

int setting(const char* name, int fallback) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : fallback;
}

void record(const std::string& line) {
    if (const char* path = std::getenv("FAKE_CUDA_LOG")) std::ofstream(path, std::ios::app) << line << '\n';
}

/// A real context stays broken after a fault.
int usable() {
    return !has_context ? invalid_context : state.fault;
}

char* locate(std::uint64_t address, std::size_t bytes) {
    auto block = state.memory.upper_bound(address);
    if (block == state.memory.begin()) return nullptr;
    --block;
    return address - block->first + bytes <= block->second.size() ? block->second.data() + (address - block->first)
                                                                  : nullptr;
}

std::string describe_parameters(void** parameters) {
    const char* sizes = std::getenv("FAKE_CUDA_PARAMS");
    std::istringstream list(sizes != nullptr ? sizes : "");
    std::ostringstream text;
    for (std::string size; std::getline(list, size, ','); ++parameters) {
        std::uint64_t value = 0;
        std::memcpy(&value, *parameters, std::stoul(size));
        if (const auto block = state.memory.find(value - guard_bytes); block != state.memory.end()) {
            text << " buffer:" << std::dec << block->second.size() - (2 * guard_bytes);
        } else {
            text << " 0x" << std::hex << value;
        }
    }
    return text.str();
}

template <class T>
T parameter(void** parameters, std::size_t index) {
    T value{};
    std::memcpy(&value, parameters[index], sizeof value);
    return value;
}

bool last_kernel_is(const char* word) {
    return state.last_kernel.find(word) != std::string::npos;
}

void run_digest(void** parameters) {
    const auto words = parameter<std::uint64_t>(parameters, 1);
    const char* data = locate(parameter<std::uint64_t>(parameters, 0), 8 * words);
    std::uint64_t sum = 0;
    for (std::uint64_t i = 0; i < words; ++i) {
        std::uint64_t word = 0;
        std::memcpy(&word, data + (8 * i), sizeof word);
        sum += warpbench::digest_term(word, i);
    }
    std::memcpy(locate(parameter<std::uint64_t>(parameters, 2), sizeof sum), &sum, sizeof sum);
}

void run_addition(void** parameters, float addend) {
    const int count =
        parameter<int>(parameters, 2) + (last_kernel_is("beyond") ? 2 : 0) - (last_kernel_is("partly") ? 3 : 0);
    const auto bytes = sizeof(float) * static_cast<std::size_t>(count);
    const char* in = locate(parameter<std::uint64_t>(parameters, 0), bytes);
    char* out = locate(parameter<std::uint64_t>(parameters, 1), bytes);
    if (in == nullptr || out == nullptr) state.fault = illegal_address;
    for (std::size_t at = 0; at < bytes && state.fault == ok; at += sizeof(float)) {
        float value = 0;
        std::memcpy(&value, in + at, sizeof value);
        if (at == 0 && !state.first_input) state.first_input = value;
        if (at == 0 && last_kernel_is("luckily") && state.first_input != value) value += 1;
        value += last_kernel_is("wrongly") && at == 7 * sizeof(float) ? 1.5F : addend;
        if (last_kernel_is("noisily") && std::getenv("CUDA_INJECTION64_PATH") != nullptr)
            value = std::nextafter(value, 0.0F);
        std::memcpy(out + at, &value, sizeof value);
    }
}

template <class T>
T load(std::uint64_t address) {
    T value{};
    const char* stored = locate(address, sizeof value);
    if (stored == nullptr) state.fault = illegal_address;
    if (stored != nullptr) std::memcpy(&value, stored, sizeof value);
    return value;
}

template <class T>
void store(std::uint64_t address, T value) {
    char* stored = locate(address, sizeof value);
    if (stored == nullptr) state.fault = illegal_address;
    if (stored != nullptr) std::memcpy(stored, &value, sizeof value);
}

std::uint64_t allocate(std::size_t bytes, char filling) {
    const std::uint64_t address = state.next_address;
    // Allocations of whole pages follow each other without a gap, as real ones can.
    state.next_address += bytes % 4096 == 0 ? bytes : (bytes / 256 + 2) * 256;
    state.allocated += bytes;
    state.memory[address].assign(bytes, filling);
    return address;
}

/// Every module has every variable, 4 KiB of zeros.
std::uint64_t variable_of(Module& module, const std::string& name) {
    if (!module.variables.contains(name)) module.variables[name] = allocate(variable_bytes, '\0');
    return module.variables[name];
}

void run_gathering(void** parameters, Module& module, float addend) {
    const auto factor = load<float>(variable_of(module, "factor"));
    for (std::uint64_t i = 0; std::cmp_less(i, parameter<int>(parameters, 2)); ++i) {
        const auto row = load<std::uint64_t>(parameter<std::uint64_t>(parameters, 0) + (8 * (i % 2)));
        store(parameter<std::uint64_t>(parameters, 1) + (4 * i), (factor * load<float>(row + (4 * i))) + addend - 1);
    }
    store(variable_of(module, "calls"), load<unsigned>(variable_of(module, "calls")) + 1);
}

/// A cubin ends with its program headers, or else with its section headers.
std::string image_at(const void* image) {
    if (std::memcmp(image, ELFMAG, SELFMAG) != 0) return static_cast<const char*>(image);
    Elf64_Ehdr header{};
    std::memcpy(&header, image, sizeof header);
    const std::size_t bytes = std::max(header.e_shoff + (header.e_shnum * sizeof(Elf64_Shdr)),
                                       header.e_phoff + (header.e_phnum * sizeof(Elf64_Phdr)));
    return {static_cast<const char*>(image), bytes};
}

int run_kernel(const warpbench::cuda::LaunchConfig* config, const Function& function, void** parameters) {
    const std::string& name = function.name;
    if (state.is_recording) {
        state.graph.push_back({*config, &function});
        return usable();
    }
    state.in_flight = true;
    if (name == "warpbench_block") state.ticket = parameter<std::uint32_t>(parameters, 1);
    if (name == "warpbench_digest") run_digest(parameters);
    if (name == "warpbench_original") store(parameter<std::uint64_t>(parameters, 0), 1);
    if (name == "warpbench_replacement") store(parameter<std::uint64_t>(parameters, 0), 2);
    if (name.starts_with("warpbench_")) {
        // The timer ticks every 32 ns.
        state.last_microseconds =
            1 + (0.032 * (name == "warpbench_sweep" ? parameter<std::uint32_t>(parameters, 1) / 64 : 0));
        record(name);
        return usable();
    }
    if (std::cmp_greater(config->shared_bytes, state.max_dynamic_shared)) return invalid_value;
    state.last_kernel = name;
    state.last_microseconds = 0;
    const bool is_edited = function.module->image.find("adds_two") != std::string::npos;
    if (last_kernel_is("adds")) run_addition(parameters, is_edited ? 2 : 1);
    if (last_kernel_is("gathers")) run_gathering(parameters, *function.module, is_edited ? 2 : 1);
    fake_cupti::note_kernel(name, *config, (is_edited ? 500ULL : 1000ULL) * config->grid[0], /*is_in_graph=*/false);
    std::ostringstream line;
    const auto& [grid, block] = std::tie(config->grid, config->block);
    line << name << " <<<" << grid[0] << ',' << grid[1] << ',' << grid[2] << ' ' << block[0] << ',' << block[1] << ','
         << block[2] << ' ' << config->shared_bytes << ">>>" << describe_parameters(parameters);
    for (const auto& attribute : std::span(config->attributes, config->attribute_count))
        line << " attribute " << attribute.id << '=' << attribute.value[0];
    record(line.str());
    return has_context ? ok : invalid_context;
}

/// The target in a cubin's ELF header, whose layout changed with ABI version 8.
int cubin_target(const unsigned char* image) {
    return image[8] >= 8 ? image[49] : image[48];
}

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) {
    fake_cupti::inject();
    return setting("FAKE_CUDA_INIT", ok);
}
int cuDriverGetVersion(int* version) {
    *version = 13000;
    return ok;
}
int cuGetErrorName(int status, const char** name) {
    *name = status == illegal_address ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_FAKE";
    return ok;
}
int cuGetErrorString(int /*status*/, const char** text) {
    *text = "a fake error";
    return ok;
}
int cuDeviceGetCount(int* count) {
    *count = setting("FAKE_CUDA_GPUS", 1);
    return ok;
}
int cuDeviceGetPCIBusId(char* id, int length, int device) {
    std::snprintf(id, static_cast<std::size_t>(length), "0000:%02d:00.0", device);
    return ok;
}
int cuDeviceGet(int* device, int ordinal) {
    *device = ordinal;
    return ok;
}
int cuDeviceGetName(char* name, int length, int device) {
    std::snprintf(name, static_cast<std::size_t>(length), "FAKE%.0d", device);
    return ok;
}
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
    *bytes = memory_bytes;
    return ok;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    const int arch = setting("FAKE_CUDA_ARCH", 90);
    const std::map<int, int> values{{2, 1024},
                                    {3, 1024},
                                    {4, 64},
                                    {5, 2147483647},
                                    {6, 65535},
                                    {7, 65535},
                                    {16, 4},
                                    {38, 65536},
                                    {75, arch / 10},
                                    {76, arch % 10},
                                    {97, 100 * 1024},
                                    {95, 1},
                                    {120, arch >= 90 ? 1 : 0}};
    if (!values.contains(attribute)) return invalid_value;
    *value = values.at(attribute);
    return ok;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
    record("context " + std::to_string(::getpid()) + " on " + std::to_string(device));
    *context = &state;
    return ok;
}
int cuDevicePrimaryCtxRelease_v2(int device) {
    record("release " + std::to_string(::getpid()) + " on " + std::to_string(device));
    state = {};
    has_context = false;
    return ok;
}
int cuCtxSetCurrent(void* context) {
    has_context = context == &state;
    return usable();
}

int cuCtxSynchronize() {
    // The host must have released the blocking kernel.
    if (state.host_flag != state.ticket) return not_ready;
    state.in_flight = false;
    // A wait would spoil the graph that is being recorded.
    if (state.is_recording) std::abort();
    fake_cupti::note_synchronize();
    if (state.last_microseconds > 0) return usable();
    if (last_kernel_is("prints")) std::puts("WARP printed by the kernel");
    if (last_kernel_is("reams")) std::puts(std::string(100000, 'x').c_str());
    if (last_kernel_is("crashes")) std::abort();
    if (last_kernel_is("hangs")) ::sleep(300);
    if (last_kernel_is("faults")) state.fault = illegal_address;
    if (last_kernel_is("traps")) state.fault = illegal_instruction;
    return usable();
}

int cuModuleLoadData(void** module, const void* image) {
    const bool cubin = std::memcmp(image, "\177ELF", 4) == 0;
    if (cubin && cubin_target(static_cast<const unsigned char*>(image)) != setting("FAKE_CUDA_ARCH", 90))
        return no_binary_for_gpu;
    if (!cubin && std::strstr(static_cast<const char*>(image), ".entry") == nullptr) return invalid_value;
    Module& loaded = state.modules.emplace_back(Module{image_at(image)});
    *module = &loaded;
    fake_cupti::note_module(&state, static_cast<std::uint32_t>(state.modules.size()), loaded.image);
    return usable();
}
int cuModuleUnload(void* /*module*/) {
    return usable();
}
int cuModuleGetFunction(void** function, void* module, const char* name) {
    if (module == nullptr) return not_found;
    *function = const_cast<Function*>(&*state.functions.insert({name, static_cast<Module*>(module)}).first);
    state.max_dynamic_shared = 48 * 1024;
    return usable();
}

int cuFuncGetAttribute(int* value, int attribute, void* /*function*/) {
    const std::map<int, int> values{{0, 512}, {1, 0},  {4, 77}, {8, state.max_dynamic_shared},
                                    {10, 0},  {11, 0}, {12, 0}, {13, 0}};
    if (!values.contains(attribute)) return invalid_value;
    *value = values.at(attribute);
    return usable();
}
int cuFuncSetAttribute(void* /*function*/, int attribute, int value) {
    if (attribute == 8) state.max_dynamic_shared = value;
    return attribute == 8 || attribute == 14 ? usable() : invalid_value;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* /*function*/, int threads, std::size_t /*shared*/) {
    *blocks = 512 / threads;
    return usable();
}
int cuOccupancyMaxPotentialClusterSize(int* blocks, void* /*function*/, const void* /*config*/) {
    *blocks = 8;
    return usable();
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
    *free = memory_bytes - state.allocated;
    *total = memory_bytes;
    return usable();
}
int cuMemAlloc_v2(std::uint64_t* address, std::size_t bytes) {
    // Not zero, so that a buffer that was never filled is noticed.
    *address = allocate(bytes, '\xAB');
    return usable();
}
int cuMemFree_v2(std::uint64_t address) {
    state.allocated -= state.memory.at(address).size();
    state.memory.erase(address);
    return usable();
}
int cuModuleGetGlobal_v2(std::uint64_t* address, std::size_t* bytes, void* module, const char* name) {
    *bytes = variable_bytes;
    *address = variable_of(*static_cast<Module*>(module), name);
    return usable();
}
int cuMemHostAlloc(void** pointer, std::size_t /*bytes*/, unsigned /*flags*/) {
    *pointer = &state.host_flag;
    return usable();
}
int cuMemHostGetDevicePointer_v2(std::uint64_t* address, void* /*pointer*/, unsigned /*flags*/) {
    *address = 1;
    return usable();
}

int cuMemsetD8_v2(std::uint64_t address, unsigned char value, std::size_t bytes) {
    char* to = locate(address, bytes);
    if (to == nullptr) return invalid_value;
    std::memset(to, value, bytes);
    return usable();
}
int cuMemcpyHtoD_v2(std::uint64_t address, const void* from, std::size_t bytes) {
    char* to = locate(address, bytes);
    if (to == nullptr) return invalid_value;
    std::memcpy(to, from, bytes);
    return usable();
}
int cuMemcpyDtoH_v2(void* to, std::uint64_t address, std::size_t bytes) {
    const char* from = locate(address, bytes);
    if (from == nullptr) return invalid_value;
    std::memcpy(to, from, bytes);
    return usable();
}
/// At 1000 GB/s, read plus written.
int cuMemcpyDtoD_v2(std::uint64_t to, std::uint64_t from, std::size_t bytes) {
    const char* source = locate(from, bytes);
    state.last_microseconds = 2 * static_cast<double>(bytes) / 1e6;
    return source != nullptr ? cuMemcpyHtoD_v2(to, source, bytes) : invalid_value;
}

int cuEventCreate(void** event, unsigned /*flags*/) {
    *event = &state;
    return usable();
}
int cuEventRecord(void* /*event*/, void* /*stream*/) {
    record(state.host_flag != state.ticket ? "event" : "event, not held back");
    return usable();
}
/// For the user's kernel: 100, 101, 102, 103, 104 microseconds, and round again.
int cuEventElapsedTime(float* milliseconds, void* /*start*/, void* /*end*/) {
    if (state.in_flight) return not_ready;
    const double factor = last_kernel_is("slowly") ? 1.1 : (last_kernel_is("quickly") ? 0.5 : 1);
    // Two kernels that take turns would never agree within their margin at that spread.
    const double spread = last_kernel_is("adds") ? 0.125 : 1;
    const double microseconds =
        state.last_microseconds > 0 ? state.last_microseconds : factor * (100 + (spread * (state.samples++ % 5)));
    *milliseconds = static_cast<float>(microseconds / 1000);
    return usable();
}

int cuLaunchKernelEx(const warpbench::cuda::LaunchConfig* config, void* function, void** parameters, void** extra) {
    warpbench::cupti::ConfiguredLaunch call{config, function, parameters, extra};
    return fake_cupti::call("cuLaunchKernelEx", &call, static_cast<Function*>(function)->name.c_str(), &state, [&] {
        const bool heeds_callbacks = setting("FAKE_CUDA_NO_SWAPS", 0) == 0;
        return run_kernel(call.config, *static_cast<Function*>(heeds_callbacks ? call.function : function), parameters);
    });
}

// Only a user's program, and the library in it, call the rest.

int cuCtxGetDevice(int* device) {
    *device = 0;
    return usable();
}
int cuFuncGetModule(void** module, void* function) {
    *module = static_cast<Function*>(function)->module;
    return usable();
}
int cuKernelGetFunction(void** /*function*/, void* /*kernel*/) {
    return invalid_value;
}
int cuFuncGetParamInfo(void* function, std::size_t index, std::size_t* offset, std::size_t* bytes) {
    const std::size_t parameters = static_cast<Function*>(function)->name.starts_with("warpbench_") ? 1 : 3;
    if (index >= parameters) return invalid_value;
    *offset = 8 * index;
    *bytes = index < 2 ? 8 : 4;
    return usable();
}
int cuMemGetAddressRange_v2(std::uint64_t* start, std::size_t* bytes, std::uint64_t address) {
    if (locate(address, 1) == nullptr) return not_found;
    const auto block = std::prev(state.memory.upper_bound(address));
    *start = block->first;
    *bytes = block->second.size();
    return ok;
}
int cuPointerGetAttributes(unsigned count, const int* attributes, void** values, std::uint64_t address) {
    namespace of_pointer = warpbench::cuda::pointer_attribute;
    std::uint64_t start = 0;
    std::size_t bytes = 0;
    if (cuMemGetAddressRange_v2(&start, &bytes, address) != ok) return ok;
    const std::string& kind = state.memory_kinds[start];
    for (unsigned i = 0; i < count; ++i) {
        if (attributes[i] == of_pointer::memory_type) *static_cast<unsigned*>(values[i]) = kind == "mapped" ? 1 : 2;
        if (attributes[i] == of_pointer::is_managed) *static_cast<unsigned*>(values[i]) = kind == "managed" ? 1 : 0;
        if (attributes[i] == of_pointer::device) *static_cast<int*>(values[i]) = kind == "peer" ? 1 : 0;
        if (attributes[i] == of_pointer::range_start) *static_cast<std::uint64_t*>(values[i]) = start;
        if (attributes[i] == of_pointer::range_bytes) *static_cast<std::size_t*>(values[i]) = bytes;
    }
    return ok;
}
int cuMemcpyDtoDAsync_v2(std::uint64_t to, std::uint64_t from, std::size_t bytes, void* /*stream*/) {
    return cuMemcpyDtoD_v2(to, from, bytes);
}

/// Makes an allocation pass for "managed", "mapped" or "peer" memory.
void fakeSetMemoryKind(std::uint64_t address, const char* kind) {
    state.memory_kinds[address] = kind;
}
/// Plays back a call of which only the name matters, such as cuStreamBeginCapture_v2. A graph's kernels are only timed.
int fakeCall(const char* function) {
    return fake_cupti::call(function, nullptr, nullptr, &state, [name = std::string(function)] {
        if (name.starts_with("cuStream")) state.is_recording = name != "cuStreamEndCapture";
        for (const RecordedLaunch& launch : state.graph) {
            if (name == "cuGraphLaunch")
                fake_cupti::note_kernel(launch.function->name, launch.config, 1000, /*is_in_graph=*/true);
        }
        return ok;
    });
}

}  // extern "C"
