#pragma once

#include "capture/capture_file.hpp"

#include <functional>
#include <memory>

namespace warpbench {

/// The memory of a capture, with the places at which its buffers lie now. Each aligned word that pointed into a buffer
/// is read as pointing to the same byte at its new place. So is data that only looks like such a pointer, which is why
/// a capture is trusted only once its replay has given the program's result.
class CapturedMemory {
public:
    enum class State : std::uint8_t { before, after };
    /// Gets some bytes of a buffer, and the offset at which they start.
    using Visit = std::function<Result<>(std::uint64_t offset, std::string_view bytes)>;

    static Result<CapturedMemory> open(const Launch& launch);

    void place(const Buffer& buffer, std::uint64_t address) { addresses_.at(buffer.captured->index) = address; }
    Result<> read(const Buffer& buffer, State state, const Visit& visit) const;
    /// Returns some of the elements that the program's launch changed, as it left them. The rest of a buffer may be
    /// other data altogether, which must not decide a tolerance.
    Result<std::string> sample_of_results(const Buffer& buffer) const;

private:
    explicit CapturedMemory(CaptureReader reader);
    const CapturedBuffer& stored(const Buffer& buffer) const {
        return reader_->capture().buffers.at(buffer.captured->index);
    }
    void move_pointers(std::string& bytes, std::uint64_t address) const;

    std::shared_ptr<const CaptureReader> reader_;
    std::vector<std::uint64_t> addresses_;  ///< 0 for a buffer that has no place
};

}  // namespace warpbench
