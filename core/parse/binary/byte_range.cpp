#include "parse/binary/byte_range.hpp"

namespace warpbench {

Error cut_short_or_damaged() {
    return {ErrorKind::bad_input, "it is cut short or damaged"};
}

ByteRange::ByteRange(Reader reader, std::uint64_t size)
    : reader_(std::make_shared<const Reader>(std::move(reader))), size_(size) {}

ByteRange::ByteRange(std::string_view bytes)
    : ByteRange([bytes](std::uint64_t offset,
                        std::span<char> into) { return bytes.copy(into.data(), into.size(), offset) == into.size(); },
                bytes.size()) {}

bool ByteRange::starts_with(std::string_view prefix) const {
    const auto start = read(0, prefix.size());
    return start && *start == prefix;
}

Result<ByteRange> ByteRange::part(std::uint64_t offset, std::uint64_t size) const {
    WB_CHECK(check_holds(offset, size));
    ByteRange range = *this;
    range.start_ += offset;
    range.size_ = size;
    return range;
}

Result<std::string> ByteRange::read(std::uint64_t offset, std::uint64_t size) const {
    WB_CHECK(check_holds(offset, size));
    std::string bytes(size, '\0');
    WB_CHECK(fill(offset, bytes));
    return bytes;
}

Result<> ByteRange::check_holds(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset) return fail(cut_short_or_damaged());
    return {};
}

Result<> ByteRange::fill(std::uint64_t offset, std::span<char> into) const {
    WB_CHECK(check_holds(offset, into.size()));
    if (!(*reader_)(start_ + offset, into)) return fail(cut_short_or_damaged());
    return {};
}

}  // namespace warpbench
