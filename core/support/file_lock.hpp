#pragma once

#include "support/descriptor.hpp"
#include "support/files.hpp"

#include <optional>

namespace warpbench {

/// An exclusive lock on a folder of this user's. The system lifts it when the process ends, however it ends.
class FileLock {
public:
    FileLock() = default;

    /// Returns nothing when the folder is locked already, or belongs to another user.
    static std::optional<FileLock> try_lock(const fs::path& folder);

    explicit operator bool() const { return static_cast<bool>(folder_); }

private:
    Descriptor folder_;
};

}  // namespace warpbench
