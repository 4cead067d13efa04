#include "support/files.hpp"

#include "support/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <random>
#include <tuple>

namespace warpbench {
namespace {

FileTime to_file_time(const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

auto cannot(std::string_view verb, const fs::path& path, std::string_view reason) {
    return fail(ErrorKind::bad_input, "cannot {} {}: {}", verb, path.string(), reason);
}

enum class Excess : std::uint8_t { refused, left_out };

Result<std::string> read_up_to(const fs::path& path, std::uint64_t max_bytes, Excess excess) {
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat info{};
    if (!file || ::fstat(file.get(), &info) != 0) return cannot("read", path, errno_text());
    if (S_ISDIR(info.st_mode)) return cannot("read", path, "it is a folder");
    if (!S_ISREG(info.st_mode)) {
        return cannot("read", path,
                      "it is a pipe or a device, and not a regular file. Save its content to a file, and name that");
    }
    const auto size = static_cast<std::uint64_t>(info.st_size);
    if (size > max_bytes && excess == Excess::refused) {
        return cannot("read", path, fmt::format("it is larger than the limit of {} MiB", max_bytes / mebibyte));
    }
    std::string bytes(std::min(size, max_bytes), '\0');
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t got = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return cannot("read", path, errno_text());
        if (got > 0) filled += static_cast<std::size_t>(got);
    }
    bytes.resize(filled);
    return bytes;
}

/// Links a file that was opened with O_TMPFILE into its folder. On failure, `errno` says why.
bool give_name(const Descriptor& file, const fs::path& name) {
    const auto unnamed = fmt::format("/proc/self/fd/{}", file.get());
    return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool names_a_descriptor(const fs::path& path) {
    const fs::path folder = path.parent_path();
    return path == "/dev/stdout" || path == "/dev/stderr" || folder == "/dev/fd" || folder == "/proc/self/fd";
}

/// Failures are ignored: only root may give a file away, and some file systems have no owners or permissions.
void copy_owner_and_permissions(const struct stat& from, const Descriptor& to) {
    constexpr auto same_owner = static_cast<uid_t>(-1);
    const bool has_set_owner = ::fchown(to.get(), from.st_uid, from.st_gid) == 0;
    if (!has_set_owner) std::ignore = ::fchown(to.get(), same_owner, from.st_gid);
    ::fchmod(to.get(), from.st_mode & 07777);
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::uint64_t max_bytes) {
    return read_up_to(path, max_bytes, Excess::refused);
}

Result<std::string> read_start_of_file(const fs::path& path, std::uint64_t bytes) {
    return read_up_to(path, bytes, Excess::left_out);
}

Result<DecodedText> read_text_file(const fs::path& path, std::uint64_t max_bytes) {
    WB_TRY(bytes, read_file(path, max_bytes));
    auto decoded = decode_text(bytes);
    if (!decoded) return cannot("read", path, decoded.error().message);
    return decoded;
}

Result<> write_file(const fs::path& path, std::string_view bytes, Durability durability) {
    struct stat existing{};
    const bool exists = ::stat(path.c_str(), &existing) == 0;
    if (exists && (!S_ISREG(existing.st_mode) || names_a_descriptor(path))) {
        // A device or pipe must be written into, since renaming would replace the node itself. So must the file that
        // /dev/stdout leads to, which the shell may have opened with >>.
        const Descriptor special(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
        if (!special || !special.write_all(bytes)) return cannot("write", path, errno_text());
        return {};
    }
    // Renaming needs only the folder's permission, and would override a read-only file.
    if (exists && ::access(path.c_str(), W_OK) != 0) return cannot("write", path, errno_text());

    const fs::path target = path_to_write(path);
    const fs::path folder = target.parent_path();
    const fs::path temporary = folder / fmt::format(".warpbench-{:08x}.tmp", std::random_device()());
    // The file gets a name only once it is complete, so a killed process leaves no partial file in the user's folder.
    Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    const bool is_unnamed = static_cast<bool>(file);
    if (!is_unnamed) file = Descriptor(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file) return cannot("write", path, errno == EACCES ? "its folder is read-only" : errno_text());
    if (exists) copy_owner_and_permissions(existing, file);
    bool succeeded = file.write_all(bytes);
    if (succeeded && durability == Durability::synced) succeeded = ::fsync(file.get()) == 0;
    if (succeeded && is_unnamed) succeeded = give_name(file, temporary);
    if (succeeded) succeeded = ::rename(temporary.c_str(), target.c_str()) == 0;
    if (!succeeded) {
        const auto reason = errno_text();
        ::unlink(temporary.c_str());
        return cannot("write", path, reason);
    }
    return {};
}

bool is_within_file_size_limit(std::uint64_t bytes) {
    rlimit limit{};
    return ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

Result<> make_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) return cannot("create", path, error.message());
    return {};
}

std::vector<fs::path> list_folder(const fs::path& path) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator it(path, error), end; !error && it != end; it.increment(error)) {
        entries.push_back(it->path());
    }
    std::ranges::sort(entries);
    return entries;
}

bool is_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error);
}

bool is_folder(const fs::path& path) {
    std::error_code error;
    return fs::is_directory(path, error);
}

bool is_executable(const fs::path& path) {
    return is_file(path) && ::access(path.c_str(), X_OK) == 0;
}

fs::path real_path(const fs::path& path) {
    std::error_code error;
    const auto absolute = fs::absolute(path, error);
    auto real = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : real;
}

fs::path path_to_write(const fs::path& path) {
    // Linux has the same limit. Without one, a loop of links would be followed for ever.
    constexpr int most_links = 40;
    fs::path target = real_path(path);
    std::error_code error;
    for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links)
        target = real_path(target.parent_path() / fs::read_symlink(target, error));
    return target;
}

fs::path absolute_path(const fs::path& path) {
    std::error_code error;
    fs::path result;
    for (const auto& part : fs::absolute(path, error)) {
        if (part == "..") {
            if (fs::is_symlink(result, error)) result = real_path(result);
            result = result.parent_path();
        } else if (part != "." && !part.empty()) {
            result /= part;
        }
    }
    return result;
}

bool lies_within(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string file_stamp(const fs::path& path) {
    struct stat info{};
    if (::stat(path.c_str(), &info) != 0) return "absent";
    return fmt::format("{}:{}:{}", info.st_ino, info.st_size, to_file_time(info.st_mtim).count());
}

FileTime file_time_now() {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return to_file_time(now);
}

std::optional<FileTime> last_change(const fs::path& path) {
    struct stat info{};
    if (::stat(path.c_str(), &info) != 0) return std::nullopt;
    return to_file_time(info.st_ctim);
}

std::string bytes_after(const fs::path& path, std::string_view marker, std::size_t length) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat info{};
    if (!file || ::fstat(file.get(), &info) != 0) return {};
    const auto size = static_cast<std::size_t>(info.st_size);
    void* const map = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (map == MAP_FAILED) return {};
    const std::string_view whole(static_cast<const char*>(map), size);
    std::string found;
    // The search goes from the end, block by block, because a program keeps its strings after its code.
    for (std::size_t end = size; end > 0 && found.empty(); end -= std::min<std::size_t>(end, mebibyte)) {
        const std::size_t begin = end - std::min<std::size_t>(end, mebibyte);
        const auto block = whole.substr(begin, end - begin + marker.size());
        if (const void* at = ::memmem(block.data(), block.size(), marker.data(), marker.size())) {
            const auto offset = static_cast<std::size_t>(static_cast<const char*>(at) - whole.data());
            found = whole.substr(offset + marker.size(), length);
        }
    }
    ::munmap(map, size);
    return found;
}

}  // namespace warpbench
