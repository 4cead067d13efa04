#pragma once

#include "model/capture.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"

/// A capture's file is a header, zstd frames with checksums, and a trailer that says where the last frame starts. The
/// first frame is the cubin and the last is the description, so the file is written as a stream, and one that was cut
/// has no trailer. docs/files.md has the layout.
namespace warpbench {

constexpr std::uint32_t capture_format_version = 1;
constexpr std::string_view capture_extension = ".wbcap";
/// Memory is cut into blocks at the multiples of this in the program's addresses.
constexpr std::uint64_t capture_block_bytes = 4 * mebibyte;
constexpr std::size_t max_captured_buffers = 4096;

bool starts_as_a_capture(const fs::path& path);
bool is_capture_file(const fs::path& path);
/// Whether a text is 32 hexadecimal digits. The test is strict because an id becomes the name of a file.
bool is_capture_id(std::string_view id);

/// Some bytes, ready to be a block.
struct CompressedBlock {
    std::string frame;
    std::uint64_t bytes = 0;
};

Result<CompressedBlock> compress_block(std::string_view bytes);

class CaptureWriter {
public:
    /// Creates a new file that only its owner can read.
    static Result<CaptureWriter> create(const fs::path& path, std::string_view cubin);
    /// Gives a whole file another description. Its blocks stay where they are.
    static Result<> describe_again(const fs::path& path, Capture capture);

    Result<CaptureBlock> append(const CompressedBlock& block);
    Result<> finish(Capture capture);

private:
    CaptureWriter(Descriptor file, std::uint64_t size) : file_(std::move(file)), size_(size) {}
    Result<> write(std::string_view bytes);

    Descriptor file_;
    std::uint64_t size_;
    CaptureBlock cubin_;
};

/// An open capture. Several threads may read its blocks at once.
class CaptureReader {
public:
    /// Reads and checks the description. A block is checked when it is read.
    static Result<CaptureReader> open(const fs::path& path);

    const Capture& capture() const { return capture_; }
    const fs::path& path() const { return path_; }
    std::uint64_t description_offset() const { return description_offset_; }
    Result<std::string> read(const CaptureBlock& block) const;
    /// Reads every block that is in this file.
    Result<> verify() const;

private:
    CaptureReader(fs::path path, Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}
    Result<> read_description();
    Result<std::string> read_stored(std::uint64_t offset, std::uint64_t bytes) const;
    tl::unexpected<Error> damaged(std::string_view why) const;

    fs::path path_;
    Descriptor file_;
    std::uint64_t size_ = 0;
    std::uint64_t description_offset_ = 0;
    Capture capture_;
};

/// Opens a capture that the user has named. If it is small, all its blocks are verified at once, so that damage
/// is reported even by a command that would never read them.
Result<CaptureReader> open_named_capture(const fs::path& path);

}  // namespace warpbench
