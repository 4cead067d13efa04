#include "compile/cache/disk_cache.hpp"

#include "support/hash.hpp"
#include "support/text.hpp"

#include <zstd.h>

#include <algorithm>
#include <functional>
#include <tuple>

namespace warpbench {
namespace {

// Entries are spread over a folder for each first hex digit, so that a store scans only one of them.
constexpr std::uint64_t shard_count = 16;

/// Returns the first line of an entry. It holds the key and a checksum, which reveal a misplaced or damaged entry.
std::string entry_seal(const std::string& key, std::string_view bytes) {
    return fmt::format("{} {}\n", key, hash_of(bytes));
}

/// PTX and disassemblies shrink to about a tenth, without which the builds of a large project would evict each other.
std::string compressed_entry(std::string_view bytes) {
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return packed;
}

std::optional<std::string> expanded_entry(std::string_view packed) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) return std::nullopt;
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) return std::nullopt;
    return bytes;
}

void evict_oldest(const fs::path& shard, std::uint64_t capacity) {
    std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
    for (const auto& path : list_folder(shard)) {
        std::error_code error;
        const auto size = fs::file_size(path, error);
        if (!error) entries.emplace_back(fs::last_write_time(path, error), size, path);
    }
    std::ranges::sort(entries, std::greater{});
    std::uint64_t total = 0;
    for (const auto& [used, size, path] : entries) {
        std::error_code ignored;
        const bool is_newest = total == 0;
        total += size;
        // The newest entry stays even if it alone is over the capacity, or a huge build would never be cached.
        if (total > capacity && !is_newest) fs::remove(path, ignored);
    }
}

}  // namespace

fs::path DiskCache::entry_path(const std::string& key) const {
    return folder_ / key.substr(0, 1) / key;
}

std::optional<std::string> DiskCache::load(const std::string& key) const {
    const auto content = read_file(entry_path(key));
    if (!content) return std::nullopt;
    const auto bytes = after(*content, "\n");
    if (!content->starts_with(entry_seal(key, bytes))) return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(entry_path(key), fs::file_time_type::clock::now(), ignored);
    return expanded_entry(bytes);
}

void DiskCache::store(const std::string& key, std::string_view bytes) const {
    const fs::path path = entry_path(key);
    const std::string packed = compressed_entry(bytes);
    if (packed.size() > capacity_ / 4 || !make_folder(path.parent_path())) return;
    if (write_file(path, entry_seal(key, packed).append(packed), Durability::disposable)) {
        evict_oldest(path.parent_path(), capacity_ / shard_count);
    }
}

}  // namespace warpbench
