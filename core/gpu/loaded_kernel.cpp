#include "gpu/loaded_kernel.hpp"

#include "gpu/launch_limits.hpp"

#include <cstring>

namespace warpbench {

Result<LoadedKernel> LoadedKernel::load(const Device& device, const RunnableKernel& runnable) {
    LoadedKernel kernel(device, runnable.launch);
    WB_CHECK(kernel.load_module(runnable));
    const auto& driver = device.driver();
    WB_CHECK(driver.check(
        driver.module_get_function(&kernel.function_, kernel.module_->get(), runnable.launch.kernel.c_str()),
        "the driver cannot load " + runnable.launch.kernel));
    WB_TRY(registers, function_attribute(device, kernel.function_, cuda::function_attribute::registers));
    kernel.registers_ = registers;
    WB_CHECK(admit_launch(device, kernel.function_, runnable.launch));
    return kernel;
}

Result<> LoadedKernel::load_module(const RunnableKernel& runnable) {
    const auto& driver = device_->driver();
    const Gpu& gpu = device_->gpu();
    cuda::Handle module = nullptr;
    cuda::Status loaded = driver.module_load_data(&module, runnable.cubin.data());
    if (loaded == cuda::status::no_binary_for_gpu) {
        // PTX runs on later GPUs only, and not even there when it was made for one architecture or family.
        if (runnable.target.number > gpu.target.number || runnable.target.suffix != 0 || runnable.ptx.empty()) {
            return fail(ErrorKind::missing_gpu, "{} code cannot run on this {} ({}); build for {}",
                        runnable.target.name(), gpu.name, gpu.target.name(), gpu.target.name());
        }
        loaded_as_ = LoadedAs::ptx_jit;
        loaded = driver.module_load_data(&module, runnable.ptx.c_str());
    }
    if (loaded == cuda::status::unsupported_ptx_version) {
        return fail(ErrorKind::missing_gpu,
                    "the driver supports CUDA {} and cannot compile a newer toolkit's PTX; build for {}",
                    gpu.driver_cuda, gpu.target.name());
    }
    WB_CHECK(driver.check(loaded,
                          fmt::format("the driver, which supports CUDA {}, cannot load this build", gpu.driver_cuda)));
    module_.emplace(driver, module);
    return {};
}

Result<std::optional<cuda::Address>> LoadedKernel::address_of(const std::string& symbol) const {
    cuda::Address address = 0;
    std::size_t bytes = 0;
    const auto status = device_->driver().module_get_global(&address, &bytes, module_->get(), symbol.c_str());
    if (status == cuda::status::not_found) return std::nullopt;
    WB_CHECK(device_->driver().check(status, "looking for " + symbol));
    return address;
}

std::string LoadedKernel::with_addresses(const Value& value, BufferPool& pool) const {
    std::string bytes = value.bytes;
    for (const auto& [offset, buffer] : value.pointers) {
        const cuda::Address address = pool.at(launch_->buffers.at(buffer)).address();
        std::memcpy(&bytes.at(offset), &address, sizeof address);
    }
    return bytes;
}

Result<> LoadedKernel::bind(BufferPool& pool) {
    const auto& driver = device_->driver();
    const auto missing = [](const std::string& symbol) {
        return fail(ErrorKind::bad_input, "the driver does not find the variable {}", symbol);
    };
    for (const Value& argument : launch_->arguments) parameters_.push_back(with_addresses(argument, pool));
    for (const auto& [symbol, value] : launch_->assignments) {
        WB_TRY(address, address_of(symbol));
        if (!address) return missing(symbol);
        const std::string bytes = with_addresses(value, pool);
        WB_CHECK(driver.check(driver.memcpy_to_device(*address, bytes.data(), bytes.size()), "setting " + symbol));
    }
    for (const Buffer& buffer : launch_->buffers) {
        if (buffer.symbol.empty()) {
            buffers_.push_back(&pool.at(buffer));
            continue;
        }
        WB_TRY(address, address_of(buffer.symbol));
        if (!address && (buffer.fill != Fill::none || buffer.output)) return missing(buffer.name);
        if (!address) continue;
        WB_TRY(variable, DeviceBuffer::adopt(pool.surroundings(), buffer, *address));
        variables_.push_back(std::move(variable));
        buffers_.push_back(&variables_.back());
    }
    return {};
}

Result<> LoadedKernel::enqueue() {
    std::vector<void*> pointers;
    pointers.reserve(parameters_.size());
    for (auto& parameter : parameters_) pointers.push_back(parameter.data());
    std::vector<cuda::LaunchAttribute> attributes;
    if (launch_->cooperative) attributes.push_back({cuda::LaunchAttribute::cooperative, {1}});
    if (const auto& size = launch_->cluster)
        attributes.push_back({cuda::LaunchAttribute::cluster, {(*size)[0], (*size)[1], (*size)[2]}});
    const cuda::LaunchConfig config{launch_->grid, launch_->block,    launch_->dynamic_shared_bytes,
                                    nullptr,       attributes.data(), static_cast<unsigned>(attributes.size())};
    const auto& driver = device_->driver();
    return driver.check(driver.launch_kernel(&config, function_, pointers.data(), nullptr),
                        "the kernel could not be launched", ErrorKind::kernel_fault);
}

}  // namespace warpbench
