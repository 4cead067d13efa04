#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace warpbench {

/// A stretch of a file whose bytes are read on demand, because a library can have gigabytes of which little is wanted.
/// The file is not mapped into memory, because Warpbench would then crash if a rebuild made the file shorter.
class ByteRange {
public:
    /// Fills `into` from an offset in the file, and returns whether there were that many bytes.
    using Reader = std::function<bool(std::uint64_t offset, std::span<char> into)>;

    ByteRange(Reader reader, std::uint64_t size);
    /// The range points into `bytes`.
    explicit ByteRange(std::string_view bytes);

    std::uint64_t size() const { return size_; }
    bool starts_with(std::string_view prefix) const;

    /// Fails unless the part lies inside this range.
    Result<ByteRange> part(std::uint64_t offset, std::uint64_t size) const;
    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const;
    Result<std::string> read() const { return read(0, size_); }

    template <class Record>
        requires std::is_trivially_copyable_v<Record>
    Result<Record> load(std::uint64_t offset) const {
        Record record{};
        WB_CHECK(fill(offset, {reinterpret_cast<char*>(&record), sizeof record}));
        return record;
    }

private:
    Result<> check_holds(std::uint64_t offset, std::uint64_t size) const;
    Result<> fill(std::uint64_t offset, std::span<char> into) const;

    std::shared_ptr<const Reader> reader_;
    std::uint64_t start_ = 0;
    std::uint64_t size_ = 0;
};

/// The error for a structure that points outside its file, or that makes no sense.
Error cut_short_or_damaged();

}  // namespace warpbench
