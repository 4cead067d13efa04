#pragma once

#include "gpu/device_buffer.hpp"

#include <list>

namespace warpbench {

/// Keeps the buffers of the last request. The next request usually wants the same ones, and filling them takes longer
/// than timing the kernel.
class BufferPool {
public:
    explicit BufferPool(const DeviceBuffer::Surroundings& surroundings) : surroundings_(surroundings) {}

    /// Leaves the pool with just the allocations that these kernels' launches name, each with its first contents.
    Result<> provide_for(const std::vector<RunnableKernel>& kernels);
    /// `description` must be one of the buffers that the last `provide_for` was asked for.
    DeviceBuffer& at(const Buffer& description);
    void clear();
    /// Knows where the captured allocations lie. It is null unless the launches are of a capture.
    const CapturedMemory* captured_memory() const { return captured_memory_.get(); }

    const DeviceBuffer::Surroundings& surroundings() const { return surroundings_; }

private:
    bool has(const Buffer& description) const;
    Result<> check_room(const std::vector<Buffer>& wanted) const;
    Result<> load_capture(const Launch& launch);

    DeviceBuffer::Surroundings surroundings_;
    std::list<DeviceBuffer> buffers_;
    std::string captured_id_;
    std::shared_ptr<CapturedMemory> captured_memory_;
};

}  // namespace warpbench
