#include "capture/capture_file.hpp"

#include "protocol/messages.hpp"
#include "support/in_order.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

namespace warpbench {
namespace {

/// As in PNG, the first byte and the line end are there to reveal a file that was damaged by being copied as text.
constexpr std::string_view capture_magic = "\x89WBCAP\r\n";
constexpr std::string_view capture_end = "WBCAPEND";
constexpr std::size_t number_bytes = 8;
constexpr std::size_t capture_header_bytes = capture_magic.size() + number_bytes;
/// The trailer is the description's offset and its length once it is decompressed.
constexpr std::size_t capture_trailer_bytes = (2 * number_bytes) + capture_end.size();
constexpr std::uint64_t max_description_bytes = 256 * mebibyte;
constexpr std::uint64_t max_cubin_bytes = gibibyte;

std::string number_text(std::uint64_t number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Whether the blocks cover the buffer exactly, and are cut at the multiples of `capture_block_bytes`.
bool fills(const std::vector<CaptureBlock>& blocks, const CapturedBuffer& buffer) {
    std::uint64_t filled = 0;
    for (const CaptureBlock& block : blocks) {
        const std::uint64_t room = capture_block_bytes - ((buffer.address + filled) % capture_block_bytes);
        if (block.bytes == 0 || block.bytes != std::min(room, buffer.bytes - filled)) return false;
        filled += block.bytes;
    }
    return filled == buffer.bytes;
}

/// Whether a description holds together, so that those who use it need not check its numbers.
bool is_consistent(const Capture& capture) {
    constexpr std::uint64_t end_of_addresses = std::uint64_t{1} << 62U;
    if (!is_capture_id(capture.id)) return false;
    std::uint64_t end = 0;
    for (const CapturedBuffer& buffer : capture.buffers) {
        if (buffer.address < end || buffer.address > end_of_addresses || buffer.bytes == 0) return false;
        if (!buffer.can_hold(buffer.type) || !fills(buffer.before, buffer) || !fills(buffer.after, buffer))
            return false;
        end = buffer.address + buffer.bytes;
    }
    return true;
}

}  // namespace

bool starts_as_a_capture(const fs::path& path) {
    return read_start_of_file(path, capture_magic.size()) == capture_magic;
}

bool is_capture_file(const fs::path& path) {
    // A damaged file with a capture's extension counts too, so that it is refused as a capture and not compiled.
    return to_lower(path.extension().string()) == capture_extension || starts_as_a_capture(path);
}

bool is_capture_id(std::string_view id) {
    return id.size() == 32 && id.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Result<CompressedBlock> compress_block(std::string_view bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
    if (!context) return fail(ErrorKind::tool_failure, "there is not enough memory to compress the capture");
    // Most captured memory is floats, which no higher level would make smaller.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) return fail(ErrorKind::tool_failure, "cannot compress: {}", ZSTD_getErrorName(size));
    frame.resize(size);
    return CompressedBlock{std::move(frame), bytes.size()};
}

Result<CaptureWriter> CaptureWriter::create(const fs::path& path, std::string_view cubin) {
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file) return fail(ErrorKind::tool_failure, "cannot create the capture: {}", errno_text());
    CaptureWriter writer(std::move(file), 0);
    WB_CHECK(writer.write(fmt::format("{}{}", capture_magic, number_text(capture_format_version))));
    WB_TRY(compressed, compress_block(cubin));
    WB_TRY(block, writer.append(compressed));
    writer.cubin_ = block;
    return writer;
}

Result<> CaptureWriter::describe_again(const fs::path& path, Capture capture) {
    WB_TRY(old, CaptureReader::open(path));
    Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file || ::ftruncate(file.get(), static_cast<off_t>(old.description_offset())) != 0)
        return fail(ErrorKind::tool_failure, "cannot write the capture: {}", errno_text());
    CaptureWriter writer(std::move(file), old.description_offset());
    writer.cubin_ = old.capture().cubin;
    return writer.finish(std::move(capture));
}

Result<> CaptureWriter::write(std::string_view bytes) {
    if (!is_within_file_size_limit(size_ + bytes.size()))
        return fail(ErrorKind::tool_failure,
                    "cannot write the capture: it would exceed the file size limit (ulimit -f)");
    if (!file_.write_all(bytes)) return fail(ErrorKind::tool_failure, "cannot write the capture: {}", errno_text());
    size_ += bytes.size();
    return {};
}

Result<CaptureBlock> CaptureWriter::append(const CompressedBlock& block) {
    const std::uint64_t offset = size_;
    WB_CHECK(write(block.frame));
    return CaptureBlock{offset, block.frame.size(), block.bytes};
}

Result<> CaptureWriter::finish(Capture capture) {
    capture.cubin = cubin_;
    WB_TRY(compressed, compress_block(encode_description(capture)));
    WB_TRY(block, append(compressed));
    return write(fmt::format("{}{}{}", number_text(block.offset), number_text(block.bytes), capture_end));
}

Result<CaptureReader> CaptureReader::open(const fs::path& path) {
    // Reading no bytes gives the usual error for a path that is missing, unreadable or not a regular file.
    WB_CHECK(read_start_of_file(path, 0));
    CaptureReader reader(path, Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)));
    reader.size_ = static_cast<std::uint64_t>(std::max<off_t>(0, ::lseek(reader.file_.get(), 0, SEEK_END)));
    WB_CHECK(reader.read_description());
    return reader;
}

tl::unexpected<Error> CaptureReader::damaged(std::string_view why) const {
    return fail(ErrorKind::bad_input, "the capture {} is damaged: {}. Capture the launch again", path_.string(), why);
}

Result<> CaptureReader::read_description() {
    WB_TRY(header, read_stored(0, std::min<std::uint64_t>(size_, capture_header_bytes)));
    if (header.empty() || !capture_magic.starts_with(std::string_view(header).substr(0, capture_magic.size())))
        return fail(ErrorKind::bad_input, "{} is not a capture file, or its start is damaged", path_.string());
    if (size_ < capture_header_bytes + capture_trailer_bytes) return damaged("it is cut short");
    if (const std::uint64_t version = word_at(header, capture_magic.size()); version != capture_format_version) {
        return fail(ErrorKind::bad_input,
                    "the capture {} has version {}, and this Warpbench reads version {}. It is "
                    "from a newer release, or damaged",
                    path_.string(), version, capture_format_version);
    }
    const std::uint64_t trailer_offset = size_ - capture_trailer_bytes;
    WB_TRY(trailer, read_stored(trailer_offset, capture_trailer_bytes));
    if (!trailer.ends_with(capture_end)) return damaged("it is cut short, or its end was changed");
    description_offset_ = word_at(trailer, 0);
    const std::uint64_t bytes = word_at(trailer, number_bytes);
    if (description_offset_ > trailer_offset) return damaged("its end was changed");
    if (bytes > max_description_bytes)
        return damaged(
            fmt::format("its description is larger than the limit of {} MiB", max_description_bytes / mebibyte));

    WB_TRY(cbor, read({description_offset_, trailer_offset - description_offset_, bytes}));
    auto capture = decode_description(cbor);
    if (!capture) return damaged(capture.error().message);
    if (capture->cubin.bytes > max_cubin_bytes)
        return damaged(fmt::format("its cubin is larger than the limit of {} MiB", max_cubin_bytes / mebibyte));
    if (capture->buffers.size() > max_captured_buffers)
        return damaged(fmt::format("it has more than the limit of {} buffers", max_captured_buffers));
    if (!is_consistent(*capture)) return damaged("its description contradicts itself");
    capture_ = std::move(*capture);
    return {};
}

Result<std::string> CaptureReader::read_stored(std::uint64_t offset, std::uint64_t bytes) const {
    if (offset > size_ || bytes > size_ - offset) return damaged("a block of its data lies outside the file");
    std::string stored(bytes, '\0');
    const ssize_t got = ::pread(file_.get(), stored.data(), stored.size(), static_cast<off_t>(offset));
    if (got < 0) return fail(ErrorKind::bad_input, "cannot read {}: {}", path_.string(), errno_text());
    if (got != std::ssize(stored)) return damaged("it is cut short");
    return stored;
}

Result<std::string> CaptureReader::read(const CaptureBlock& block) const {
    const auto bad_block = [&] {
        return damaged(fmt::format("the block at byte {} fails its checksum", block.offset));
    };
    if (block.stored_bytes > ZSTD_compressBound(block.bytes)) return bad_block();
    WB_TRY(frame, read_stored(block.offset, block.stored_bytes));
    if (ZSTD_getFrameContentSize(frame.data(), frame.size()) != block.bytes) return bad_block();
    std::string bytes(block.bytes, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != block.bytes) return bad_block();
    return bytes;
}

Result<> CaptureReader::verify() const {
    WB_CHECK(read(capture_.cubin));
    if (!capture_.kept_at.empty()) return {};
    std::vector<CaptureBlock> blocks;
    for (const CapturedBuffer& buffer : capture_.buffers) {
        for (std::size_t i = 0; i < buffer.before.size(); ++i) {
            blocks.push_back(buffer.before[i]);
            if (buffer.after[i] != buffer.before[i]) blocks.push_back(buffer.after[i]);
        }
    }
    return work_in_order(
        blocks.size(), [&](std::size_t i) { return read(blocks[i]); },
        [](std::size_t /*i*/, const std::string& /*bytes*/) { return Result<>(); });
}

Result<CaptureReader> open_named_capture(const fs::path& path) {
    constexpr std::uint64_t most_verified_bytes = 16 * mebibyte;
    WB_TRY(reader, CaptureReader::open(path));
    if (reader.capture().bytes() <= most_verified_bytes) WB_CHECK(reader.verify());
    return std::move(reader);
}

}  // namespace warpbench
