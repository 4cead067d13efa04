#include "support/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace warpbench {

std::optional<FileLock> FileLock::try_lock(const fs::path& folder) {
    FileLock lock;
    lock.folder_ = Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!lock) return std::nullopt;
    struct stat info{};
    const bool is_ours = ::fstat(lock.folder_.get(), &info) == 0 && info.st_uid == ::geteuid();
    if (!is_ours || ::flock(lock.folder_.get(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
    return lock;
}

}  // namespace warpbench
