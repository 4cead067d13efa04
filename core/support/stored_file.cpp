#include "support/stored_file.hpp"

#include "support/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <thread>

namespace warpbench {
namespace {

constexpr auto longest_wait_for_lock = std::chrono::seconds(60);

auto cannot_update(const fs::path& path, std::string_view reason) {
    return fail(ErrorKind::bad_input, "cannot write {}: {}", path.string(), reason);
}

/// Locks the file's folder. The file itself cannot hold the lock, because each update replaces it and it may not exist
/// yet. A separate lock file would litter the user's folder.
Result<Descriptor> lock_folder_of(const fs::path& path) {
    Descriptor folder(::open(path_to_write(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) return cannot_update(path, errno_text());
    const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_lock;
    // Any error but EWOULDBLOCK means that the file system has no locks. The update then goes ahead, and only the
    // caller's check of the file's stamp guards against other writers.
    while (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (std::chrono::steady_clock::now() > deadline) {
            return cannot_update(path, fmt::format("another program has kept its folder locked for {} s",
                                                   longest_wait_for_lock.count()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return folder;
}

Result<std::string> edited_bytes(const fs::path& path, std::uint64_t max_bytes, const StoredEdit& edit) {
    std::optional<DecodedText> present;
    // A file that is there and cannot be read must not pass for an absent one.
    const bool is_absent = ::access(path.c_str(), F_OK) != 0 && errno == ENOENT;
    if (!is_absent) {
        WB_TRY(content, read_text_file(path, max_bytes));
        present = std::move(content);
    }
    WB_TRY(edited, edit(std::move(present)));
    WB_TRY(bytes, about("cannot write " + path.string(), encode_text(edited.text, edited.encoding)));
    if (bytes.size() > max_bytes)
        return cannot_update(path, fmt::format("it would grow past the limit of {} MiB", max_bytes / mebibyte));
    return std::move(bytes);
}

}  // namespace

Result<> update_stored_file(const fs::path& path, std::uint64_t max_bytes, const StoredEdit& edit,
                            Durability durability) {
    const auto lock = lock_folder_of(path);
    WB_CHECK(lock);
    const std::string stamp = file_stamp(path);
    WB_TRY(bytes, edited_bytes(path, max_bytes, edit));
    // A text editor ignores our lock, so it may have saved the file in the meantime.
    if (file_stamp(path) != stamp) return cannot_update(path, "another program changed it just now; try again");
    return write_file(path, bytes, durability);
}

Result<> try_stored_update(const fs::path& path, std::uint64_t max_bytes, const StoredEdit& edit) {
    const fs::path folder = path_to_write(path).parent_path();
    if (!is_folder(folder)) return fail(ErrorKind::bad_input, "the folder for {} does not exist", path.string());
    WB_CHECK(edited_bytes(path, max_bytes, edit));
    if (::access(folder.c_str(), W_OK) != 0) return cannot_update(path, "its folder is read-only");
    if (is_file(path) && ::access(path.c_str(), W_OK) != 0) return cannot_update(path, errno_text());
    return {};
}

}  // namespace warpbench
