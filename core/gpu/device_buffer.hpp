#pragma once

#include "gpu/captured_memory.hpp"
#include "gpu/digester.hpp"
#include "protocol/messages.hpp"

#include <functional>
#include <list>
#include <span>

namespace warpbench {

/// A buffer on the GPU, which can tell whether a kernel has changed it and be put back as it was.
class DeviceBuffer {
public:
    /// The size of the guard zones before and after an allocation, which catch writes outside it.
    static constexpr std::uint64_t guard_bytes = 65536;

    /// What a buffer needs from its owner. All of these must outlive the buffer.
    struct Surroundings {
        const Device* device;
        const Digester* digester;
        const FileContents* files;
    };

    /// Allocates and fills a buffer. `number` must differ within a launch, as it chooses the guard zones' pattern.
    static Result<DeviceBuffer> allocate(const Surroundings& surroundings, const Buffer& description,
                                         std::size_t number);
    /// Treats the variable of a loaded module at `address` as a buffer, and fills it. It gets no guard zones.
    static Result<DeviceBuffer> adopt(const Surroundings& surroundings, const Buffer& description,
                                      cuda::Address address, std::shared_ptr<const CapturedMemory> captured_memory);

    /// Allocates captured buffers that continue each other as one piece, with guard zones at its two ends, and tells
    /// `memory` where they lie. They are not filled, because their pointers can be moved only once all have a place.
    static Result<std::list<DeviceBuffer>> allocate_captured(const Surroundings& surroundings,
                                                             std::span<const Buffer> descriptions, std::size_t number,
                                                             const std::shared_ptr<CapturedMemory>& memory);
    /// Gives the buffer its first contents, and keeps their digest for `is_changed`.
    Result<> fill_and_remember();

    const Buffer& description() const { return description_; }
    /// It is null unless the buffer is a captured one.
    const CapturedMemory* captured_memory() const { return captured_memory_.get(); }
    cuda::Address address() const { return address_; }
    std::size_t number() const { return number_; }

    Result<std::uint64_t> digest() const;
    Result<bool> is_changed() const;
    /// Queues the work that puts the buffer's first contents back. The first call may keep a copy of them on the GPU.
    Result<> restore();
    /// Reports any writes to the guard zones, and mends the zones.
    Result<std::optional<Overrun>> take_overrun() const;

    Result<std::string> read() const { return read(0, description_.count); }
    /// `first` and `count` are in elements, here and in `write`.
    Result<std::string> read(std::uint64_t first, std::uint64_t count) const;
    Result<> write(std::uint64_t first, std::string_view bytes) const;
    /// Calls `visit(first, count)` for each small piece of the buffer, because the whole may not fit in the host's
    /// memory.
    Result<> for_each_piece(const std::function<Result<>(std::uint64_t, std::uint64_t)>& visit) const;

private:
    DeviceBuffer(const Surroundings& surroundings, Buffer description)
        : surroundings_(surroundings), description_(std::move(description)) {}
    const cuda::Driver& driver() const { return surroundings_.device->driver(); }
    bool starts_as_zeros() const;
    Result<> fill() const;
    Result<> keep_a_copy();
    std::string guard_zone() const;
    Result<> write_guards() const;

    Surroundings surroundings_;
    Buffer description_;
    std::size_t number_ = 0;
    cuda::Address address_ = 0;
    std::shared_ptr<const DeviceMemory> memory_;
    bool has_guard_before_ = false;
    bool has_guard_after_ = false;
    std::shared_ptr<const CapturedMemory> captured_memory_;
    std::string as_loaded_;  ///< a variable's contents, where the launch gives it none
    std::uint64_t first_digest_ = 0;
    std::optional<DeviceMemory> copy_;
    bool no_room_for_copy_ = false;
};

}  // namespace warpbench
