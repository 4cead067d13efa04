#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <ctime>

/// What Warpbench and the library that it preloads into a tool agree on about the log of the tool's lookups.
namespace warpbench::lookup_log {

/// The variable that names the log file, which must exist. If the library cannot append to the log, it removes the
/// file, so that a partial log is never read.
constexpr const char* file_variable = "WARPBENCH_LOOKUP_LOG";
/// The variable that holds the size in bytes of the largest file that the tool may open.
constexpr const char* limit_variable = "WARPBENCH_LOOKUP_LIMIT";

/// What lies at a path, with links followed. It changes when a file is written or replaced, and when a folder's list
/// of names changes.
struct Stamp {
    /// A path is unsteady if it could change and keep its stamp, as a pipe or a file that was written just now can. It
    /// never counts as unchanged.
    enum class Kind : std::uint8_t { absent, file, folder, unsteady };

    Kind kind = Kind::absent;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified = 0;
    std::int64_t changed = 0;  ///< the inode's own time, which `touch -r` and `cp -p` cannot set back

    bool operator==(const Stamp&) const = default;
};

constexpr std::int64_t second = 1'000'000'000;

inline std::int64_t nanoseconds_of(const timespec& time) {
    return (time.tv_sec * second) + time.tv_nsec;
}

inline Stamp stamp_from(const struct stat& info) {
    Stamp::Kind kind = Stamp::Kind::unsteady;
    if (S_ISREG(info.st_mode)) kind = Stamp::Kind::file;
    if (S_ISDIR(info.st_mode)) kind = Stamp::Kind::folder;
    return {kind, info.st_ino, info.st_size, nanoseconds_of(info.st_mtim), nanoseconds_of(info.st_ctim)};
}

/// Whether a path last changed just before `time`, or after it. A further change could then leave it the same stamp.
inline bool is_recent(const Stamp& stamp, std::int64_t time) {
    // Some file systems count in steps of up to two seconds. A time well in the future comes from a wrong clock.
    const std::int64_t step = stamp.changed % second == 0 ? 2 * second : 0;
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return stamp.changed + step >= time && stamp.changed <= nanoseconds_of(now) + (2 * second);
}

enum class Use : std::uint8_t {
    looked,       ///< asked what is at the path
    read,         ///< opened it
    loaded,       ///< ran it as a program or a library, or listed it as a folder
    refused,      ///< would have opened it, but it is over the limit
    variable,     ///< read the environment variable of this name
    environment,  ///< is a script, whose reading of variables cannot be seen
    clock,        ///< turned a time into a local date, as for __DATE__, __TIME__ and __TIMESTAMP__
};

/// The log is a series of these, each followed by its absolute path or its name.
struct Entry {
    Use use = Use::looked;
    std::uint32_t length = 0;
    Stamp stamp{};
};

}  // namespace warpbench::lookup_log
