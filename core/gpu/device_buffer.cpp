#include "gpu/device_buffer.hpp"

#include "gpu/fill.hpp"
#include "support/files.hpp"

namespace warpbench {

namespace {

Result<std::shared_ptr<const DeviceMemory>> allocate_guarded(const Device& device, const Buffer& first,
                                                             std::uint64_t bytes) {
    WB_TRY(memory, allocate(device, bytes + (2 * DeviceBuffer::guard_bytes)));
    if (memory) return std::make_shared<const DeviceMemory>(std::move(*memory));
    return fail(ErrorKind::bad_input, "{} needs {} MiB, and the GPU has no room for it", first.label(),
                (bytes + mebibyte - 1) / mebibyte);
}

}  // namespace

Result<DeviceBuffer> DeviceBuffer::allocate(const Surroundings& surroundings, const Buffer& description,
                                            std::size_t number) {
    DeviceBuffer buffer(surroundings, description);
    WB_TRY(memory, allocate_guarded(*surroundings.device, description, description.bytes()));
    buffer.memory_ = memory;
    buffer.address_ = memory->get() + guard_bytes;
    buffer.has_guard_before_ = true;
    buffer.has_guard_after_ = true;
    buffer.number_ = number;
    WB_CHECK(buffer.write_guards());
    WB_CHECK(buffer.fill_and_remember());
    return buffer;
}

Result<std::list<DeviceBuffer>> DeviceBuffer::allocate_captured(const Surroundings& surroundings,
                                                                std::span<const Buffer> descriptions,
                                                                std::size_t number,
                                                                const std::shared_ptr<CapturedMemory>& memory) {
    // A buffer keeps the offset within a page that it had in the program, so it stays as aligned as the kernel expects.
    constexpr std::uint64_t page = 4096;
    const std::uint64_t start = descriptions.front().captured->address;
    const std::uint64_t end = descriptions.back().captured->address + descriptions.back().bytes();
    WB_TRY(piece, allocate_guarded(*surroundings.device, descriptions.front(), end - start + page));
    const cuda::Address earliest = piece->get() + guard_bytes;
    const cuda::Address moved_start = earliest + ((start - earliest) % page);

    std::list<DeviceBuffer> buffers;
    for (const Buffer& description : descriptions) {
        DeviceBuffer buffer(surroundings, description);
        buffer.memory_ = piece;
        buffer.address_ = moved_start + (description.captured->address - start);
        buffer.number_ = number;
        buffer.has_guard_before_ = &description == &descriptions.front();
        buffer.has_guard_after_ = &description == &descriptions.back();
        buffer.captured_memory_ = memory;
        WB_CHECK(buffer.write_guards());
        memory->place(description, buffer.address_);
        buffers.push_back(std::move(buffer));
    }
    return buffers;
}

Result<DeviceBuffer> DeviceBuffer::adopt(const Surroundings& surroundings, const Buffer& description,
                                         cuda::Address address, std::shared_ptr<const CapturedMemory> captured_memory) {
    DeviceBuffer buffer(surroundings, description);
    if (description.captured) buffer.captured_memory_ = std::move(captured_memory);
    buffer.address_ = address;
    if (description.fill == Fill::none) {
        WB_TRY(contents, buffer.read());
        if (contents.find_first_not_of('\0') != std::string::npos) buffer.as_loaded_ = std::move(contents);
    }
    WB_CHECK(buffer.fill_and_remember());
    return buffer;
}

bool DeviceBuffer::starts_as_zeros() const {
    return description_.fill == Fill::zeros || (description_.fill == Fill::none && as_loaded_.empty());
}

Result<> DeviceBuffer::fill() const {
    if (starts_as_zeros())
        return driver().check(driver().memset_d8(address_, 0, description_.bytes()), "clearing a buffer");
    if (!as_loaded_.empty()) return write(0, as_loaded_);
    if (captured_memory_) {
        const auto write_at = [this](std::uint64_t offset, std::string_view bytes) {
            return write(offset / size_of(description_.type), bytes);
        };
        return captured_memory_->read(description_, CapturedMemory::State::before, write_at);
    }
    if (description_.file) {
        const std::string_view elements = surroundings_.files->at(file_key(*description_.file, description_.type));
        return write(0, elements.substr(0, description_.bytes()));
    }
    return for_each_piece(
        [this](auto first, auto count) { return write(first, fill_bytes(description_, first, count)); });
}

Result<> DeviceBuffer::fill_and_remember() {
    WB_CHECK(fill());
    WB_TRY(value, digest());
    first_digest_ = value;
    // A captured output is sure to be restored, and reading it from the capture again would be slow.
    if (captured_memory_ && description_.output) return keep_a_copy();
    return {};
}

Result<std::uint64_t> DeviceBuffer::digest() const {
    return surroundings_.digester->digest(address_, description_.bytes());
}

Result<bool> DeviceBuffer::is_changed() const {
    WB_TRY(value, digest());
    return value != first_digest_;
}

Result<> DeviceBuffer::restore() {
    const std::uint64_t bytes = description_.bytes();
    if (copy_) return driver().check(driver().memcpy_on_device(address_, copy_->get(), bytes), "restoring a buffer");
    WB_CHECK(fill());
    return keep_a_copy();
}

Result<> DeviceBuffer::keep_a_copy() {
    const std::uint64_t bytes = description_.bytes();
    if (starts_as_zeros() || no_room_for_copy_) return {};
    WB_TRY(memory, warpbench::allocate(*surroundings_.device, bytes));
    no_room_for_copy_ = !memory;
    if (!memory) return {};
    copy_.emplace(std::move(*memory));
    return driver().check(driver().memcpy_on_device(copy_->get(), address_, bytes), "copying a buffer");
}

std::string DeviceBuffer::guard_zone() const {
    // `marker_bytes` has 80 markers. Marker 0 is the poison for outputs, so the guard zones take the other 79.
    std::string zone = marker_bytes(description_.type, 1 + (number_ % 79));
    while (zone.size() < guard_bytes) zone += zone;
    return zone;
}

Result<> DeviceBuffer::write_guards() const {
    const std::string zone = guard_zone();
    const auto write_zone = [&](cuda::Address start) {
        return driver().check(driver().memcpy_to_device(start, zone.data(), zone.size()), "writing a guard zone");
    };
    if (has_guard_before_) WB_CHECK(write_zone(address_ - guard_bytes));
    if (has_guard_after_) WB_CHECK(write_zone(address_ + description_.bytes()));
    return {};
}

Result<std::optional<Overrun>> DeviceBuffer::take_overrun() const {
    if (!memory_) return std::nullopt;
    const std::string intact = guard_zone();
    const std::size_t width = size_of(description_.type);
    Overrun overrun{description_.name, description_.count};
    std::string zone(guard_bytes, '\0');
    for (const bool after : {true, false}) {
        const bool has_guard = after ? has_guard_after_ : has_guard_before_;
        if (!has_guard) continue;
        const cuda::Address start = after ? address_ + description_.bytes() : address_ - guard_bytes;
        WB_CHECK(driver().check(driver().memcpy_to_host(zone.data(), start, zone.size()), "reading a guard zone"));
        if (zone == intact) continue;
        // Each zone is read from the buffer outwards, so that `overrun.first` is the written element nearest to it.
        for (std::size_t distance = 0; distance < guard_bytes / width; ++distance) {
            const std::size_t at = after ? distance * width : guard_bytes - ((distance + 1) * width);
            if (zone.compare(at, width, intact, at, width) == 0) continue;
            ++overrun.count;
            if (overrun.count > 1) continue;
            overrun.first = after ? static_cast<std::int64_t>(description_.count + distance)
                                  : -static_cast<std::int64_t>(distance + 1);
        }
    }
    if (overrun.count == 0) return std::nullopt;
    WB_CHECK(write_guards());
    return overrun;
}

Result<std::string> DeviceBuffer::read(std::uint64_t first, std::uint64_t count) const {
    const std::size_t width = size_of(description_.type);
    std::string bytes(count * width, '\0');
    WB_CHECK(driver().check(driver().memcpy_to_host(bytes.data(), address_ + (first * width), bytes.size()),
                            "reading a buffer back"));
    return bytes;
}

Result<> DeviceBuffer::write(std::uint64_t first, std::string_view bytes) const {
    return driver().check(
        driver().memcpy_to_device(address_ + (first * size_of(description_.type)), bytes.data(), bytes.size()),
        "filling a buffer");
}

Result<> DeviceBuffer::for_each_piece(const std::function<Result<>(std::uint64_t, std::uint64_t)>& visit) const {
    constexpr std::uint64_t piece = mebibyte;
    for (std::uint64_t first = 0; first < description_.count; first += piece)
        WB_CHECK(visit(first, std::min(piece, description_.count - first)));
    return {};
}

}  // namespace warpbench
