#include "capture/capture_store.hpp"

#include "support/environment.hpp"

#include <fcntl.h>

#include <cstdio>

namespace warpbench {
namespace {

CaptureSize size_of_file(const fs::path& path) {
    std::error_code error;
    const std::uint64_t bytes = fs::file_size(path, error);
    return {error ? 0 : bytes};
}

}  // namespace

Result<fs::path> kept_captures_folder() {
    fs::path folder = data_folder() / "captures";
    WB_CHECK(make_folder(folder));
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, ignored);
    return folder;
}

Result<fs::path> kept_capture_path(const std::string& id) {
    if (!is_capture_id(id)) return fail(ErrorKind::bad_input, "'{}' is not the id of a capture", printable(id));
    return data_folder() / "captures" / (id + std::string(capture_extension));
}

Result<CaptureReader> open_captured_memory(const CaptureFile& file) {
    auto named = CaptureReader::open(file.path);
    if (named && named->capture().id == file.id && named->capture().kept_at.empty()) return named;
    WB_TRY(kept, kept_capture_path(file.id));
    if (is_file(kept)) return CaptureReader::open(kept);
    WB_CHECK(named);
    return fail(ErrorKind::bad_input, "{} was replaced while it was in use; run again", file.path);
}

Result<std::string> read_piece(const fs::path& path, std::uint64_t offset) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string piece(capture_piece_bytes, '\0');
    const ssize_t got = file ? ::pread(file.get(), piece.data(), piece.size(), static_cast<off_t>(offset)) : -1;
    if (got < 0) return fail(ErrorKind::bad_input, "cannot read {}: {}", path.string(), errno_text());
    piece.resize(static_cast<std::size_t>(got));
    return piece;
}

Result<> write_piece(const fs::path& path, std::uint64_t offset, std::string_view bytes) {
    const int start = offset == 0 ? O_CREAT | O_TRUNC : 0;
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC | start, 0600));
    if (file && ::lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) >= 0 && file.write_all(bytes)) return {};
    return fail(ErrorKind::tool_failure, "cannot write {}: {}", path.string(), errno_text());
}

Result<CaptureSize> find_capture(const FindCapture& request) {
    const auto reader = open_captured_memory(request.file);
    return reader ? size_of_file(reader->path()) : CaptureSize{};
}

Result<CaptureSize> write_capture(const WriteCapture& request) {
    WB_CHECK(kept_captures_folder());
    WB_TRY(path, kept_capture_path(request.id));
    const fs::path partial = fs::path(path).replace_extension(".partial");
    std::error_code ignored;
    if (const auto written = write_piece(partial, request.offset, request.bytes); !written) {
        fs::remove(partial, ignored);
        return fail(written.error());
    }
    if (request.is_last && ::rename(partial.c_str(), path.c_str()) != 0)
        return fail(ErrorKind::tool_failure, "cannot write {}: {}", path.string(), errno_text());
    return size_of_file(path);
}

Result<CaptureSize> remove_capture(const RemoveCapture& request) {
    WB_TRY(path, kept_capture_path(request.id));
    std::error_code ignored;
    fs::remove(path, ignored);
    return size_of_file(path);
}

Result<CapturePiece> read_capture(const ReadCapture& request) {
    WB_TRY(path, kept_capture_path(request.id));
    WB_TRY(bytes, read_piece(path, request.offset));
    return CapturePiece{std::move(bytes)};
}

}  // namespace warpbench
