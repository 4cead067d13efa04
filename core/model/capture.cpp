#include "model/capture.hpp"

#include <algorithm>

namespace warpbench {

std::uint64_t Capture::bytes() const {
    std::uint64_t sum = 0;
    for (const CapturedBuffer& buffer : buffers) sum += buffer.bytes;
    return sum;
}

std::optional<Value::Pointer> Capture::pointer_to(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(buffers, address, {}, &CapturedBuffer::address);
    if (next == buffers.begin()) return std::nullopt;
    const auto index = static_cast<std::size_t>(next - buffers.begin()) - 1;
    const std::uint64_t addend = address - buffers[index].address;
    if (addend > buffers[index].bytes) return std::nullopt;
    return Value::Pointer{.buffer = index, .addend = addend};
}

Value Capture::value_of(const std::string& bytes) const {
    constexpr std::size_t word = sizeof(std::uint64_t);
    Value value{bytes};
    for (std::size_t offset = 0; offset + word <= bytes.size(); offset += word) {
        auto pointer = pointer_to(word_at(bytes, offset));
        if (!pointer) continue;
        pointer->offset = offset;
        value.pointers.push_back(*pointer);
        value.bytes.replace(offset, word, word, '\0');
    }
    return value;
}

}  // namespace warpbench
