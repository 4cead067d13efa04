#pragma once

#include "support/file_lock.hpp"
#include "support/files.hpp"

namespace warpbench {

/// A private folder that is removed with this object. It is locked while in use, so that one left behind by a killed
/// process can be told from a live one. Creating a scratch folder removes the abandoned ones in the same parent.
class ScratchFolder {
public:
    /// Returns $TMPDIR if its path needs no quoting in a shell, and it can be written and has room. Otherwise tries
    /// /tmp, /var/tmp and /dev/shm.
    static fs::path default_parent();
    static Result<ScratchFolder> create() { return create_in(default_parent()); }
    static Result<ScratchFolder> create_in(const fs::path& parent);

    /// Whether `path` is, or lies in, anybody's scratch folder.
    static bool is_scratch(const fs::path& path);

    ScratchFolder(ScratchFolder&&) noexcept = default;
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    const fs::path& path() const { return path_; }

private:
    ScratchFolder(fs::path path, FileLock lock) : path_(std::move(path)), lock_(std::move(lock)) {}

    fs::path path_;
    FileLock lock_;
};

}  // namespace warpbench
