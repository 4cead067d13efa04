#include "gpu/device.hpp"

#include <array>

namespace warpbench {

Result<Device> Device::open(const cuda::Driver& driver, int index) {
    Device device(driver);
    WB_CHECK(device.describe(index));
    return device;
}

Result<> Device::describe(int index) {
    WB_CHECK(driver_->check(driver_->device_get(&handle_, index), "no usable GPU", ErrorKind::missing_gpu));
    std::array<char, 256> name{};
    std::size_t memory = 0;
    int version = 0;
    WB_CHECK(
        driver_->check(driver_->device_get_name(name.data(), name.size() - 1, handle_), "asking for the GPU's name"));
    WB_CHECK(driver_->check(driver_->device_total_mem(&memory, handle_), "asking for the GPU's memory"));
    WB_CHECK(driver_->check(driver_->driver_get_version(&version), "asking for the driver's version"));
    WB_TRY(major, attribute(cuda::device_attribute::capability_major));
    WB_TRY(minor, attribute(cuda::device_attribute::capability_minor));
    WB_TRY(sm_count, attribute(cuda::device_attribute::sm_count));
    WB_TRY(l2_bytes, attribute(cuda::device_attribute::l2_bytes));
    const auto cuda_version = fmt::format("{}.{}", version / 1000, version % 1000 / 10);
    gpu_ = {.name = name.data(),
            .driver = driver_->release.empty() ? "CUDA " + cuda_version : driver_->release,
            .driver_cuda = cuda_version,
            .target = {(10 * major) + minor},
            .sm_count = sm_count,
            .memory_bytes = memory,
            .l2_bytes = static_cast<std::uint64_t>(l2_bytes),
            .index = index};
    return {};
}

Result<> Device::activate() {
    if (context_ == nullptr) {
        WB_CHECK(driver_->check(driver_->primary_context_retain(&context_, handle_), "the GPU cannot be used",
                                ErrorKind::missing_gpu));
    }
    return driver_->check(driver_->context_set_current(context_), "entering the GPU's context");
}

void Device::release() {
    if (context_ == nullptr) return;
    context_ = nullptr;
    driver_->primary_context_release(handle_);
}

Result<int> Device::attribute(int id) const {
    int value = 0;
    WB_CHECK(driver_->check(driver_->device_get_attribute(&value, id, handle_), "asking about the GPU"));
    return value;
}

Result<std::uint64_t> Device::free_memory() const {
    std::size_t free = 0;
    std::size_t total = 0;
    WB_CHECK(driver_->check(driver_->mem_get_info(&free, &total), "asking for free memory"));
    return free;
}

std::string Device::bus_id() const {
    std::array<char, 32> id{};
    driver_->device_get_bus_id(id.data(), id.size() - 1, handle_);
    return id.data();
}

Result<std::optional<DeviceMemory>> allocate(const Device& device, std::uint64_t bytes) {
    cuda::Address address = 0;
    const auto allocated = device.driver().mem_alloc(&address, bytes);
    if (allocated == cuda::status::out_of_memory) return std::nullopt;
    WB_CHECK(device.driver().check(allocated, "allocating a buffer"));
    return std::optional<DeviceMemory>(std::in_place, device.driver(), address);
}

}  // namespace warpbench
