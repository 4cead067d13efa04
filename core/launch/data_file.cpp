#include "launch/data_file.hpp"

#include "parse/binary/npy.hpp"

#include <algorithm>

namespace warpbench {
namespace {

bool is_unchanged(const std::optional<DataFile>& file) {
    return !file || file_stamp(file->path) == file->stamp;
}

}  // namespace

Result<CountedFile> look_at_data_file(const fs::path& path, ScalarType type) {
    DataFile file{path.string(), file_stamp(path)};
    WB_TRY(start, read_start_of_file(path, npy_header_room));
    file.is_fortran_order = npy_is_fortran_order(start);
    std::error_code ignored;
    const std::uint64_t bytes = fs::file_size(path, ignored);
    if (bytes > max_data_file_bytes)
        return fail(ErrorKind::bad_input, "{} is larger than {} GiB", file.path, max_data_file_bytes / gibibyte);
    WB_TRY(count, about(file.path, npy_count(start, bytes, type)));
    if (count == 0) return fail(ErrorKind::bad_input, "{} has no elements", file.path);
    return CountedFile{file, count};
}

Result<std::string> read_data_file(const DataFile& file, ScalarType type) {
    WB_TRY(bytes, read_file(file.path, max_data_file_bytes));
    if (!is_unchanged(file)) return fail(ErrorKind::bad_input, "{} changed while it was read; run again", file.path);
    return about(file.path, npy_elements(std::move(bytes), type));
}

bool data_files_are_unchanged(const Launch& launch) {
    if (launch.capture && file_stamp(launch.capture->path) != launch.capture->stamp) return false;
    return std::ranges::all_of(launch.buffers, [](const Buffer& buffer) {
        return is_unchanged(buffer.file) && is_unchanged(buffer.expected);
    });
}

}  // namespace warpbench
