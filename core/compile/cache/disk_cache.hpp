#pragma once

#include "support/environment.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace warpbench {

/// Byte strings on disk, by key. Several processes may share the folder, and anyone may delete it. A damaged entry
/// is a miss, and an entry that cannot be written is skipped.
class DiskCache {
public:
    static constexpr std::uint64_t default_capacity = 2 * gibibyte;

    explicit DiskCache(fs::path folder = cache_folder() / "builds", std::uint64_t capacity = default_capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    std::optional<std::string> load(const std::string& key) const;
    /// Makes room by removing the entries that were used longest ago.
    void store(const std::string& key, std::string_view bytes) const;

    const fs::path& folder() const { return folder_; }

private:
    fs::path entry_path(const std::string& key) const;

    fs::path folder_;
    std::uint64_t capacity_;
};

}  // namespace warpbench
