#include "gpu/loaded_kernel.hpp"

#include "gpu/launch_limits.hpp"

#include <cstring>

namespace warpbench {
namespace {

std::string with_addresses(const Value& value, const std::vector<cuda::Address>& addresses) {
    std::string bytes = value.bytes;
    for (const Value::Pointer& pointer : value.pointers) {
        const cuda::Address address = addresses.at(pointer.buffer) + pointer.addend;
        std::memcpy(&bytes.at(pointer.offset), &address, sizeof address);
    }
    return bytes;
}

tl::unexpected<Error> missing_variable(const std::string& name) {
    return fail(ErrorKind::bad_input, "the driver does not find the variable {}", name);
}

}  // namespace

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

Result<std::vector<cuda::Address>> LoadedKernel::addresses_of_buffers(BufferPool& pool) const {
    std::vector<cuda::Address> addresses;
    for (const Buffer& buffer : launch_->buffers) {
        if (buffer.symbol.empty()) {
            addresses.push_back(pool.at(buffer).address());
            continue;
        }
        WB_TRY(address, address_of(buffer.symbol));
        if (!address && (buffer.fill != Fill::none || buffer.output)) return missing_variable(buffer.name);
        addresses.push_back(address.value_or(0));
    }
    return addresses;
}

Result<> LoadedKernel::bind(BufferPool& pool) {
    const auto& driver = device_->driver();
    WB_TRY(addresses, addresses_of_buffers(pool));
    for (const Value& argument : launch_->arguments) parameters_.push_back(with_addresses(argument, addresses));
    for (const auto& [symbol, value] : launch_->assignments) {
        WB_TRY(address, address_of(symbol));
        if (!address) return missing_variable(symbol);
        const std::string bytes = with_addresses(value, addresses);
        WB_CHECK(driver.check(driver.memcpy_to_device(*address, bytes.data(), bytes.size()), "setting " + symbol));
    }

    // Each module has variables of its own, and captured ones may point into each other.
    const std::vector<Buffer>& buffers = launch_->buffers;
    std::shared_ptr<CapturedMemory> captured;
    if (pool.captured_memory() != nullptr) captured = std::make_shared<CapturedMemory>(*pool.captured_memory());
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        if (captured && buffers[i].captured) captured->place(buffers[i], addresses[i]);
    }
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        if (buffers[i].symbol.empty()) {
            buffers_.push_back(&pool.at(buffers[i]));
        } else if (addresses[i] != 0) {
            WB_TRY(variable, DeviceBuffer::adopt(pool.surroundings(), buffers[i], addresses[i], captured));
            variables_.push_back(std::move(variable));
            buffers_.push_back(&variables_.back());
        }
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
