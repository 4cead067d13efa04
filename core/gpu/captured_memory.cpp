#include "gpu/captured_memory.hpp"

#include "capture/capture_store.hpp"
#include "support/in_order.hpp"

namespace warpbench {

CapturedMemory::CapturedMemory(CaptureReader reader)
    : reader_(std::make_shared<const CaptureReader>(std::move(reader))),
      addresses_(reader_->capture().buffers.size()) {}

Result<CapturedMemory> CapturedMemory::open(const Launch& launch) {
    WB_TRY(reader, open_captured_memory(launch.capture.value()));
    const std::vector<CapturedBuffer>& stored = reader.capture().buffers;
    for (const Buffer& buffer : launch.buffers) {
        if (!buffer.captured) continue;
        const std::size_t index = buffer.captured->index;
        if (index >= stored.size() || stored[index].bytes != buffer.bytes())
            return fail(ErrorKind::bad_input, "{} holds the memory of a different capture", reader.path().string());
    }
    return CapturedMemory(std::move(reader));
}

void CapturedMemory::move_pointers(std::string& bytes, std::uint64_t address) const {
    constexpr std::size_t word = sizeof(std::uint64_t);
    const Capture& capture = reader_->capture();
    const std::uint64_t lowest = capture.buffers.front().address;
    const std::uint64_t extent = capture.buffers.back().address + capture.buffers.back().bytes - lowest;
    for (std::size_t offset = (word - (address % word)) % word; offset + word <= bytes.size(); offset += word) {
        const std::uint64_t value = word_at(bytes, offset);
        // A value below `lowest` wraps around, so this one test rules out both sides of the captured addresses.
        if (value - lowest > extent) continue;
        const auto pointer = capture.pointer_to(value);
        if (!pointer || addresses_[pointer->buffer] == 0) continue;
        const std::uint64_t moved = addresses_[pointer->buffer] + pointer->addend;
        std::memcpy(&bytes[offset], &moved, word);
    }
}

Result<> CapturedMemory::read(const Buffer& buffer, State state, const Visit& visit) const {
    const CapturedBuffer& captured = stored(buffer);
    const std::vector<CaptureBlock>& blocks = state == State::before ? captured.before : captured.after;
    // Blocks end at multiples of their size in the program's addresses, so a buffer's first block may be short.
    const auto offset_of = [&](std::size_t i) {
        return i == 0 ? 0 : blocks[0].bytes + ((i - 1) * capture_block_bytes);
    };
    const auto unpack = [&](std::size_t i) {
        auto bytes = reader_->read(blocks[i]);
        if (bytes) move_pointers(*bytes, captured.address + offset_of(i));
        return bytes;
    };
    return work_in_order(blocks.size(), unpack,
                         [&](std::size_t i, const std::string& bytes) { return visit(offset_of(i), bytes); });
}

Result<std::string> CapturedMemory::sample_of_results(const Buffer& buffer) const {
    const CapturedBuffer& captured = stored(buffer);
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < captured.before.size(); ++i) {
        if (captured.before[i] != captured.after[i]) changed.push_back(i);
    }
    std::string sample;
    if (changed.empty()) return sample;
    const std::size_t middle = changed[changed.size() / 2];
    WB_TRY(before, reader_->read(captured.before[middle]));
    WB_TRY(after, reader_->read(captured.after[middle]));
    const std::size_t width = size_of(buffer.type);
    for (std::size_t offset = 0; offset + width <= after.size(); offset += width) {
        if (std::memcmp(&before[offset], &after[offset], width) != 0) sample.append(after, offset, width);
    }
    return sample;
}

}  // namespace warpbench
