#pragma once

#include "gpu/driver.hpp"
#include "model/measurement.hpp"

#include <optional>
#include <utility>

namespace warpbench {

/// One of the GPUs that the driver shows. The driver must outlive it.
class Device {
public:
    static Result<Device> open(const cuda::Driver& driver, int index);

    /// Makes the context current. The first time takes a moment and some of the GPU's memory, so describing the GPU
    /// does without it.
    Result<> activate();
    /// Ends the context, with all that was made in it.
    void release();

    const cuda::Driver& driver() const { return *driver_; }
    const Gpu& gpu() const { return gpu_; }
    Result<int> attribute(int id) const;
    Result<std::uint64_t> free_memory() const;
    /// Returns the PCI bus id, or an empty string when the driver does not tell it.
    std::string bus_id() const;

private:
    explicit Device(const cuda::Driver& driver) : driver_(&driver) {}
    Result<> describe(int index);

    const cuda::Driver* driver_;
    int handle_ = 0;
    cuda::Handle context_ = nullptr;
    Gpu gpu_;
};

/// Owns a resource of the driver, and gives it back by calling `Release`.
template <class T, cuda::Status (*cuda::Driver::*Release)(T)>
class Owned {
public:
    Owned(const cuda::Driver& driver, T value) : driver_(&driver), value_(value) {}
    Owned(Owned&& other) noexcept : driver_(other.driver_), value_(std::exchange(other.value_, T{})) {}
    Owned& operator=(Owned&&) = delete;
    ~Owned() {
        if (value_ != T{}) (driver_->*Release)(value_);
    }

    T get() const { return value_; }

private:
    const cuda::Driver* driver_;
    T value_;
};

using DeviceMemory = Owned<cuda::Address, &cuda::Driver::mem_free>;
using Module = Owned<cuda::Handle, &cuda::Driver::module_unload>;

/// Allocates device memory. Returns nothing when the GPU has no room for it.
Result<std::optional<DeviceMemory>> allocate(const Device& device, std::uint64_t bytes);

}  // namespace warpbench
