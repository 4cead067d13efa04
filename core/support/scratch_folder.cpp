#include "support/scratch_folder.hpp"

#include "support/environment.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>

namespace warpbench {
namespace {

constexpr std::string_view scratch_prefix = "warpbench-scratch-";
// The marker is made after the lock is taken, so that a folder caught between its creation and its lock is left alone.
constexpr std::string_view locked_marker = ".locked";

/// On a full disk the compilers fail for reasons that sound quite different, or cut their output short.
bool is_full(const fs::path& folder) {
    constexpr std::uint64_t least_room = 32 * mebibyte;
    struct statvfs disk{};
    // Some file systems state no size at all.
    return ::statvfs(folder.c_str(), &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < least_room;
}

void remove_abandoned(const fs::path& parent) {
    for (const auto& path : list_folder(parent)) {
        if (!path.filename().string().starts_with(scratch_prefix) || !is_file(path / locked_marker)) continue;
        std::error_code ignored;
        if (const auto lock = FileLock::try_lock(path)) fs::remove_all(path, ignored);
    }
}

}  // namespace

fs::path ScratchFolder::default_parent() {
    const auto wanted = environment_variable("TMPDIR").value_or("/tmp");
    const auto real = real_path(wanted).string();
    // nvcc splits its own options at commas.
    const bool is_usable = is_shell_safe(real) && !contains(real, ",") && is_folder(real);
    fs::path first = is_usable ? real : "/tmp";
    for (const char* folder : {first.c_str(), "/tmp", "/var/tmp", "/dev/shm"}) {
        if (::access(folder, W_OK) == 0 && !is_full(folder)) return folder;
    }
    return first;
}

Result<ScratchFolder> ScratchFolder::create_in(const fs::path& parent) {
    remove_abandoned(parent);
    if (is_full(parent))
        return fail(ErrorKind::tool_failure, "the disk that holds {} is full. Free some space there", parent.string());
    std::string name = (parent / scratch_prefix).string() + "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        return fail(ErrorKind::tool_failure, "cannot create a folder in {}: {}", parent.string(), errno_text());
    }
    ScratchFolder folder(name, FileLock::try_lock(name).value_or(FileLock()));
    if (folder.lock_) {
        WB_CHECK(write_file(folder.path_ / locked_marker, "", Durability::disposable));
    }
    return folder;
}

bool ScratchFolder::is_scratch(const fs::path& path) {
    return contains(path.string(), scratch_prefix);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace warpbench
