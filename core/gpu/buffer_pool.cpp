#include "gpu/buffer_pool.hpp"

#include "support/files.hpp"

#include <algorithm>

namespace warpbench {

bool BufferPool::has(const Buffer& description) const {
    return std::ranges::count(buffers_, description, &DeviceBuffer::description) > 0;
}

DeviceBuffer& BufferPool::at(const Buffer& description) {
    return *std::ranges::find(buffers_, description, &DeviceBuffer::description);
}

Result<> BufferPool::check_room(const std::vector<Buffer>& wanted) const {
    WB_TRY(free, surroundings_.device->free_memory());
    const auto mebibytes = [](std::uint64_t bytes) { return (bytes + mebibyte - 1) / mebibyte; };
    std::uint64_t earlier = 0;
    for (const Buffer& buffer : wanted) {
        if (has(buffer)) continue;
        const std::uint64_t room = buffer.bytes() + (2 * DeviceBuffer::guard_bytes);
        if (room > free - earlier) {
            std::string after_others;
            if (earlier >= mebibyte)
                after_others = fmt::format(" after the {} MiB that earlier buffers take", mebibytes(earlier));
            return fail(ErrorKind::bad_input, "{} needs {} MiB, and the GPU has {} MiB free{}", buffer.label(),
                        mebibytes(buffer.bytes()), (free - earlier) / mebibyte, after_others);
        }
        earlier += room;
    }
    return {};
}

void BufferPool::clear() {
    buffers_.clear();
    captured_memory_.reset();
    captured_id_.clear();
}

Result<> BufferPool::load_capture(const Launch& launch) {
    WB_TRY(opened, CapturedMemory::open(launch));
    const auto memory = std::make_shared<CapturedMemory>(std::move(opened));
    const std::vector<Buffer>& all = launch.buffers;
    std::list<DeviceBuffer> placed;
    // Each turn allocates one run of buffers that were adjacent in the program. Variables come with their module
    // instead.
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
        end = first + 1;
        while (end < all.size() && all[end].continues(all[end - 1])) ++end;
        if (!all[first].symbol.empty()) continue;
        WB_TRY(piece, DeviceBuffer::allocate_captured(surroundings_, std::span(all).subspan(first, end - first), first,
                                                      memory));
        placed.splice(placed.end(), piece);
    }
    for (DeviceBuffer& buffer : placed) WB_CHECK(buffer.fill_and_remember());
    buffers_ = std::move(placed);
    captured_memory_ = memory;
    captured_id_ = launch.capture->id;
    return {};
}

Result<> BufferPool::provide_for(const std::vector<RunnableKernel>& kernels) {
    const Launch& first = kernels.front().launch;
    std::vector<Buffer> wanted;
    for (const RunnableKernel& runnable : kernels) {
        for (const Buffer& buffer : runnable.launch.buffers) {
            if (buffer.symbol.empty() && std::ranges::count(wanted, buffer) == 0) wanted.push_back(buffer);
        }
    }
    // Captured buffers point into each other, so they are kept all together or not at all.
    const bool has_all = std::ranges::all_of(wanted, [this](const Buffer& buffer) { return has(buffer); });
    bool can_keep = captured_id_.empty();
    if (first.capture) can_keep = has_all && captured_id_ == first.capture->id;
    if (!can_keep) clear();
    std::erase_if(buffers_,
                  [&](const DeviceBuffer& held) { return std::ranges::count(wanted, held.description()) == 0; });
    // A kept buffer may hold a second copy of its contents on the GPU, so starting afresh can make room.
    if (!check_room(wanted)) clear();
    WB_CHECK(check_room(wanted));

    for (DeviceBuffer& kept : buffers_) {
        WB_TRY(changed, kept.is_changed());
        if (changed) WB_CHECK(kept.restore());
        // This mends the guard zones, so that an earlier kernel's overrun is not blamed on the next.
        WB_CHECK(kept.take_overrun());
    }
    if (first.capture && !captured_memory_) WB_CHECK(load_capture(first));
    std::size_t number = 0;
    for (const Buffer& description : wanted) {
        if (has(description)) continue;
        if (description.captured)
            return fail(ErrorKind::bad_input, "the two sides must have the same capture and types");
        while (std::ranges::count(buffers_, number, &DeviceBuffer::number) > 0) ++number;
        WB_TRY(buffer, DeviceBuffer::allocate(surroundings_, description, number));
        buffers_.push_back(std::move(buffer));
    }
    return {};
}

}  // namespace warpbench
