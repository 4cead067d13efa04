#pragma once

#include "gpu/buffer_pool.hpp"

namespace warpbench {

/// A kernel that is loaded and checked against the GPU's limits, and then tied to its buffers.
class LoadedKernel {
public:
    /// `runnable` must outlive it.
    static Result<LoadedKernel> load(const Device& device, const RunnableKernel& runnable);

    /// Gives the arguments and variables their values. The pool must hold the launch's allocations.
    Result<> bind(BufferPool& pool);
    /// Queues one launch.
    Result<> enqueue();

    const Launch& launch() const { return *launch_; }
    /// Returns the launch's allocations and the module's variables.
    const std::vector<DeviceBuffer*>& buffers() const { return buffers_; }
    LoadedAs loaded_as() const { return loaded_as_; }
    int registers() const { return registers_; }

private:
    LoadedKernel(const Device& device, const Launch& launch) : device_(&device), launch_(&launch) {}
    Result<> load_module(const RunnableKernel& runnable);
    /// Returns nothing if the module has no such variable.
    Result<std::optional<cuda::Address>> address_of(const std::string& symbol) const;
    /// Returns where each of the launch's buffers lies. A variable that the driver has left out is at 0.
    Result<std::vector<cuda::Address>> addresses_of_buffers(BufferPool& pool) const;

    const Device* device_;
    const Launch* launch_;
    std::optional<Module> module_;
    cuda::Handle function_ = nullptr;
    LoadedAs loaded_as_ = LoadedAs::cubin;
    int registers_ = 0;
    std::list<DeviceBuffer> variables_;
    std::vector<DeviceBuffer*> buffers_;
    std::vector<std::string> parameters_;
};

}  // namespace warpbench
