#include "gpu/driver.hpp"

#include "gpu/entry_points.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <dlfcn.h>

namespace warpbench::cuda {
namespace {

/// Reads the driver's release from the name of its library, which is installed as libcuda.so.RELEASE.
std::string release_of_library(void* entry_point) {
    Dl_info info{};
    if (::dladdr(entry_point, &info) == 0) return {};
    const auto name = real_path(info.dli_fname).filename().string();
    const auto release = after(name, "libcuda.so.");
    return parse_number<int>(before(release, ".")) >= 100 ? std::string(release) : "";
}

/// Says what a kernel did to cause this status. Returns an empty string for a status that no kernel causes.
std::string_view fault_words(Status fault) {
    switch (fault) {
        case status::illegal_address:
            return "the kernel used an address outside its memory; check the launch's counts and sizes";
        case status::misaligned_address:
            return "the kernel used an address that is not a multiple of the size of the access";
        case status::failed_assert:
            return "an assert in the kernel failed";
        case status::stack_error:
            return "the kernel overran its stack";
        case status::illegal_instruction:
            return "the kernel ran into a trap or an illegal instruction";
        case status::launch_failed:
            return "the kernel ran into a trap, or faulted in a way that the driver does not name";
        case status::launch_timeout:
            return "the kernel exceeded the driver's time limit for a GPU that drives a display";
        default:
            return "";
    }
}

}  // namespace

std::string Driver::describe(Status status) const {
    const char* name = nullptr;
    const char* text = nullptr;
    get_error_name(status, &name);
    get_error_string(status, &text);
    if (name == nullptr || text == nullptr) return fmt::format("CUDA error {}", status);
    return fmt::format("{} ({})", text, name);
}

Result<> Driver::check(Status status, std::string_view what, ErrorKind kind) const {
    if (status == status::success) return {};
    // A kernel's fault comes out of whichever call is next.
    if (const auto words = fault_words(status); !words.empty())
        return fail(ErrorKind::kernel_fault, "{}. The driver says: {}", words, describe(status));
    return fail(kind, "{}: {}", what, describe(status));
}

Result<> Driver::synchronize() const {
    return check(context_synchronize(), "the kernel faulted", ErrorKind::kernel_fault);
}

Result<> Driver::launch(Handle function, unsigned blocks, unsigned threads,
                        std::initializer_list<void*> parameters) const {
    const LaunchConfig config{{blocks, 1, 1}, {threads, 1, 1}};
    return check(launch_kernel(&config, function, const_cast<void**>(parameters.begin()), nullptr),
                 "launching one of Warpbench's own kernels");
}

Result<Driver> load_driver() {
    const auto missing = [](std::string_view why) {
        return fail(ErrorKind::missing_gpu, "no usable GPU: {}. Compiling, comparing and tracing work without one",
                    why);
    };
    void* library = ::dlopen("libcuda.so.1", RTLD_NOW);
    if (library == nullptr) return missing("the NVIDIA driver (libcuda.so.1) is not installed");

    Driver driver{};
    EntryPoints entries(library);
    entries.bind(driver.init, "cuInit");
    entries.bind(driver.driver_get_version, "cuDriverGetVersion");
    entries.bind(driver.get_error_name, "cuGetErrorName");
    entries.bind(driver.get_error_string, "cuGetErrorString");
    entries.bind(driver.device_get_count, "cuDeviceGetCount");
    entries.bind(driver.device_get_bus_id, "cuDeviceGetPCIBusId");
    entries.bind(driver.device_get, "cuDeviceGet");
    entries.bind(driver.device_get_name, "cuDeviceGetName");
    entries.bind(driver.device_get_attribute, "cuDeviceGetAttribute");
    entries.bind(driver.device_total_mem, "cuDeviceTotalMem_v2");
    entries.bind(driver.primary_context_retain, "cuDevicePrimaryCtxRetain");
    entries.bind(driver.primary_context_release, "cuDevicePrimaryCtxRelease_v2");
    entries.bind(driver.context_set_current, "cuCtxSetCurrent");
    entries.bind(driver.context_synchronize, "cuCtxSynchronize");
    entries.bind(driver.module_load_data, "cuModuleLoadData");
    entries.bind(driver.module_unload, "cuModuleUnload");
    entries.bind(driver.module_get_function, "cuModuleGetFunction");
    entries.bind(driver.module_get_global, "cuModuleGetGlobal_v2");
    entries.bind(driver.max_active_blocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    entries.bind(driver.max_cluster_size, "cuOccupancyMaxPotentialClusterSize");
    entries.bind(driver.function_get_attribute, "cuFuncGetAttribute");
    entries.bind(driver.function_set_attribute, "cuFuncSetAttribute");
    entries.bind(driver.mem_get_info, "cuMemGetInfo_v2");
    entries.bind(driver.mem_alloc, "cuMemAlloc_v2");
    entries.bind(driver.mem_free, "cuMemFree_v2");
    entries.bind(driver.mem_host_alloc, "cuMemHostAlloc");
    entries.bind(driver.mem_host_get_device_pointer, "cuMemHostGetDevicePointer_v2");
    entries.bind(driver.memset_d8, "cuMemsetD8_v2");
    entries.bind(driver.memcpy_to_device, "cuMemcpyHtoD_v2");
    entries.bind(driver.memcpy_to_host, "cuMemcpyDtoH_v2");
    entries.bind(driver.memcpy_on_device, "cuMemcpyDtoD_v2");
    entries.bind(driver.event_create, "cuEventCreate");
    entries.bind(driver.event_record, "cuEventRecord");
    entries.bind(driver.event_elapsed_time, "cuEventElapsedTime");
    entries.bind(driver.launch_kernel, "cuLaunchKernelEx");
    if (entries.absent() != nullptr)
        return missing(fmt::format("the NVIDIA driver is too old: it has no {}", entries.absent()));

    const Status started = driver.init(0);
    if (started == status::stub_library) {
        return missing("libcuda.so.1 is a toolkit's stub and not the driver; take its folder out of LD_LIBRARY_PATH");
    }
    if (started == status::no_device)
        return missing("the NVIDIA driver sees no device; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (started != status::success) return missing("the NVIDIA driver does not start: " + driver.describe(started));
    driver.release = release_of_library(reinterpret_cast<void*>(driver.init));
    return driver;
}

}  // namespace warpbench::cuda
