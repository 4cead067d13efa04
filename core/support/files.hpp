#pragma once

#include "support/encoding.hpp"
#include "support/error.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

namespace fs = std::filesystem;

constexpr std::uint64_t mebibyte = 1024ULL * 1024;
constexpr std::uint64_t gibibyte = 1024 * mebibyte;

/// Reads a regular file of at most `max_bytes`.
Result<std::string> read_file(const fs::path& path, std::uint64_t max_bytes = gibibyte);

/// Reads up to `bytes` from the start of a regular file.
Result<std::string> read_start_of_file(const fs::path& path, std::uint64_t bytes);

/// Reads a file that a person wrote, in whichever encoding they saved it.
Result<DecodedText> read_text_file(const fs::path& path, std::uint64_t max_bytes);

enum class Durability : std::uint8_t {
    synced,      ///< survives a power cut: for what users would miss
    disposable,  ///< for caches and scratch files, whose readers notice damage
};

/// Replaces a file atomically, keeping its permissions and any symlink that leads to it. To change a file that holds
/// the user's data, call `update_stored_file` instead.
Result<> write_file(const fs::path& path, std::string_view bytes, Durability durability = Durability::synced);

/// Whether `ulimit -f` lets this process write a file of this size. Writing a larger one ends the process with SIGXFSZ.
bool is_within_file_size_limit(std::uint64_t bytes);

/// Creates a folder and its parents.
Result<> make_folder(const fs::path& path);

/// Returns a folder's entries in name order, or none if it cannot be read.
std::vector<fs::path> list_folder(const fs::path& path);

bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_executable(const fs::path& path);

/// Returns an absolute path with symlinks resolved, as far as it exists.
fs::path real_path(const fs::path& path);

/// Works like `real_path`, but also follows a symlink to a file that does not exist yet.
fs::path path_to_write(const fs::path& path);

/// Returns an absolute path without `.` or `..`. Symlinks are kept, except one that is followed by `..`, which is
/// resolved so that the result still names the same file.
fs::path absolute_path(const fs::path& path);

/// Whether `path` is `folder` or lies below it, going by their names alone.
bool lies_within(const fs::path& path, const fs::path& folder);

/// Returns text that changes whenever the file is replaced or written. It is cheap, so it suits files too big to hash.
std::string file_stamp(const fs::path& path);

/// A time on the clock that stamps files, which lags the precise one by a few milliseconds.
using FileTime = std::chrono::nanoseconds;
FileTime file_time_now();
std::optional<FileTime> last_change(const fs::path& path);

/// Returns up to `length` bytes that follow `marker` in a file. The file is mapped, so it may be a large program.
std::string bytes_after(const fs::path& path, std::string_view marker, std::size_t length);

}  // namespace warpbench
