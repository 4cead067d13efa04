// Preloaded into a tool, this logs each path that the tool asks the C library about, with what is there at the time.
// It lives in other people's programs, so it uses nothing of the C++ runtime.

#undef _FORTIFY_SOURCE  // which would define `open` inline

#include "compile/cache/lookup_log.hpp"
#include "compile/parked/gate.hpp"
#include "compile/parked/preload/preload.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace warpbench::parked {
namespace {

using lookup_log::Stamp;
using lookup_log::Use;

struct Log {
    const char* path = nullptr;
    int descriptor = -1;
    std::int64_t size_limit = 0;
};

Log& the_log() {
    static Log log;
    return log;
}

/// Returns the C library's function that this library has put its own in front of.
template <class Function>
Function* next_function(const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

// These two make the system calls themselves: cicc's allocator calls `readlink` while it starts, and `dlsym` may
// allocate.
int plain_stat(int folder, const char* path, struct stat* info, int flags) {
    return static_cast<int>(::syscall(SYS_newfstatat, folder, path, info, flags));
}

ssize_t plain_readlink(const char* path, char* target, std::size_t size) {
    return ::syscall(SYS_readlinkat, AT_FDCWD, path, target, size);
}

void give_up_log() {
    Log& log = the_log();
    ::unlink(log.path);
    log.descriptor = -1;
}

iovec part_to_write(std::string_view text) {
    return {const_cast<char*>(text.data()), text.size()};  // NOLINT(*-const-cast): `writev` only reads it
}

/// Appends one entry in one write, because the processes of a step share the log.
void append(Use use, const Stamp& stamp, std::string_view start, std::string_view end = "") {
    if (the_log().descriptor < 0) return;
    const int error = errno;
    lookup_log::Entry entry{use, static_cast<std::uint32_t>(start.size() + end.size()), stamp};
    const std::array parts{iovec{&entry, sizeof entry}, part_to_write(start), part_to_write(end)};
    const ssize_t written = ::writev(the_log().descriptor, parts.data(), parts.size());
    if (std::cmp_not_equal(written, sizeof entry + entry.length)) give_up_log();
    errno = error;
}

using FolderName = std::array<char, PATH_MAX + 1>;

/// Writes the path of an open folder, or of the working one, with a slash at its end.
bool name_folder(int folder, FolderName& name) {
    if (folder == AT_FDCWD) {
        if (::getcwd(name.data(), PATH_MAX) == nullptr) return false;
    } else {
        std::array<char, 32> link{};
        if (std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", folder) < 0) return false;
        if (plain_readlink(link.data(), name.data(), PATH_MAX - 1) < 0) return false;
    }
    const std::size_t length = std::strlen(name.data());
    if (length > 1) name[length] = '/';
    return true;
}

bool is_over_the_limit(std::string_view path, const Stamp& stamp) {
    if (stamp.kind != Stamp::Kind::file || stamp.size <= the_log().size_limit) return false;
    // The limit is for text that someone wrote, and not for what a compiler made of it.
    constexpr std::array made{".gch", ".pch", ".ii", ".ptx", ".bc"};
    return std::ranges::none_of(made, [path](const char* ending) { return path.ends_with(ending); });
}

/// Logs a lookup before it is made, so that a change in between outdates the stamp. Returns false, and sets `errno`,
/// if the tool may not open the file.
bool note(Use use, int folder, const char* path) {
    if (the_log().descriptor < 0 || path == nullptr || *path == 0) return true;
    // This leaves out a parked tool's own folder too, which it knows by a name under /proc.
    const std::string_view name = path;
    if (name.starts_with("/proc/") || name.starts_with("/sys/")) return true;

    const int error = errno;
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    struct stat info{};
    Stamp stamp;
    if (plain_stat(folder, path, &info, 0) == 0) stamp = lookup_log::stamp_from(info);
    if (use == Use::read && is_over_the_limit(name, stamp)) use = Use::refused;

    if (stamp.kind == Stamp::Kind::folder && use != Use::loaded) {
        stamp = {stamp.kind, stamp.inode};
    } else if (stamp.kind != Stamp::Kind::absent && is_recent(stamp, lookup_log::nanoseconds_of(now))) {
        stamp.kind = Stamp::Kind::unsteady;
    }
    if (name.starts_with('/')) {
        if (!S_ISCHR(info.st_mode)) append(use, stamp, name);
    } else if (FolderName start{}; name_folder(folder, start)) {
        append(use, stamp, start.data(), name);
    } else {
        give_up_log();
    }
    errno = use == Use::refused ? EFBIG : error;
    return use != Use::refused;
}

int note_library(dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
    const std::string_view path = library->dlpi_name;
    if (path.starts_with('/') && !path.ends_with(library_name)) note(Use::loaded, AT_FDCWD, library->dlpi_name);
    return 0;
}

void note_program() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): as the kernel passes it
    const auto* started = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
    FolderName running{};
    struct stat started_file{};
    struct stat running_file{};
    if (started == nullptr || plain_readlink("/proc/self/exe", running.data(), PATH_MAX) < 0 ||
        plain_stat(AT_FDCWD, started, &started_file, 0) != 0 ||
        plain_stat(AT_FDCWD, running.data(), &running_file, 0) != 0) {
        give_up_log();
        return;
    }
    note(Use::loaded, AT_FDCWD, started);
    // If the two differ, a script was started and its interpreter is running.
    if (started_file.st_ino != running_file.st_ino) {
        note(Use::loaded, AT_FDCWD, running.data());
        append(Use::environment, {}, "");
    }
    ::dl_iterate_phdr(note_library, nullptr);
    // The loader used these variables to choose the libraries, before this library could log that.
    for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD"}) append(Use::variable, {}, name);
}

int open_file(int folder, const char* path, int flags, std::va_list rest) {
    const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    path = pass_gate(path);
    if ((flags & O_ACCMODE) == O_RDONLY) {
        // The header on disk is logged after the parking, so that it is part of the footprint of each copy.
        const char* unsaved = unsaved_text_of(folder, path);
        if (!note(Use::read, folder, path)) return -1;
        if (unsaved != nullptr) path = unsaved;
    }
    return static_cast<int>(::syscall(SYS_openat, folder, path, flags, mode));
}

int stat_file(int folder, const char* path, struct stat* info, int flags) {
    note(Use::looked, folder, path);
    return plain_stat(folder, path, info, flags);
}

}  // namespace

const char* own_variable(const char* name) {
    const std::size_t length = std::strlen(name);
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return *entry + length + 1;
    }
    return nullptr;
}

void start_log() {
    Log& log = the_log();
    log.path = own_variable(lookup_log::file_variable);
    const char* limit = own_variable(lookup_log::limit_variable);
    if (log.path == nullptr || limit == nullptr) return;
    log.size_limit = std::strtoll(limit, nullptr, 10);
    // The log moves to a high descriptor, because a shell takes low ones for its redirections even if they are in use.
    const int low = ::open(log.path, O_WRONLY | O_APPEND);
    log.descriptor = ::fcntl(low, F_DUPFD_CLOEXEC, folder_descriptor + 1);
    ::close(low);
    if (log.descriptor < 0) give_up_log();
    note_program();
}

// The functions below replace the C library's, whose symbols they take. On a 64-bit system, a name that ends in 64 is
// the same function as the one without. Programs that were built for glibc before 2.33 call __xstat for stat.
// NOLINTBEGIN(*-variadic-functions, cert-dcl50-cpp): as `open` is

int logged_open(const char* path, int flags, ...) asm("open");
int logged_open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const int file = open_file(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return file;
}
[[gnu::alias("open")]] int logged_open64(const char* path, int flags, ...) asm("open64");
[[gnu::alias("open")]] int logged_checked_open(const char* path, int flags, ...) asm("__open_2");
[[gnu::alias("open")]] int logged_checked_open64(const char* path, int flags, ...) asm("__open64_2");

int logged_openat(int folder, const char* path, int flags, ...) asm("openat");
int logged_openat(int folder, const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const int file = open_file(folder, path, flags, rest);
    va_end(rest);
    return file;
}
[[gnu::alias("openat")]] int logged_openat64(int folder, const char* path, int flags, ...) asm("openat64");

// NOLINTEND(*-variadic-functions, cert-dcl50-cpp)

std::FILE* logged_fopen(const char* path, const char* mode) asm("fopen");
std::FILE* logged_fopen(const char* path, const char* mode) {
    path = pass_gate(path);
    if (*mode == 'r' && !note(Use::read, AT_FDCWD, path)) return nullptr;
    return next_function<std::FILE*(const char*, const char*)>("fopen")(path, mode);
}
[[gnu::alias("fopen")]] std::FILE* logged_fopen64(const char* path, const char* mode) asm("fopen64");

int logged_stat(const char* path, struct stat* info) asm("stat");
int logged_stat(const char* path, struct stat* info) {
    return stat_file(AT_FDCWD, path, info, 0);
}
[[gnu::alias("stat")]] int logged_stat64(const char* path, struct stat* info) asm("stat64");

int logged_lstat(const char* path, struct stat* info) asm("lstat");
int logged_lstat(const char* path, struct stat* info) {
    return stat_file(AT_FDCWD, path, info, AT_SYMLINK_NOFOLLOW);
}
[[gnu::alias("lstat")]] int logged_lstat64(const char* path, struct stat* info) asm("lstat64");

int logged_fstatat(int folder, const char* path, struct stat* info, int flags) asm("fstatat");
int logged_fstatat(int folder, const char* path, struct stat* info, int flags) {
    return stat_file(folder, path, info, flags);
}
[[gnu::alias("fstatat")]] int logged_fstatat64(int folder, const char* path, struct stat* info,
                                               int flags) asm("fstatat64");

int logged_xstat(int version, const char* path, struct stat* info) asm("__xstat");
int logged_xstat(int /*version*/, const char* path, struct stat* info) {
    return stat_file(AT_FDCWD, path, info, 0);
}
[[gnu::alias("__xstat")]] int logged_xstat64(int version, const char* path, struct stat* info) asm("__xstat64");

int logged_lxstat(int version, const char* path, struct stat* info) asm("__lxstat");
int logged_lxstat(int /*version*/, const char* path, struct stat* info) {
    return stat_file(AT_FDCWD, path, info, AT_SYMLINK_NOFOLLOW);
}
[[gnu::alias("__lxstat")]] int logged_lxstat64(int version, const char* path, struct stat* info) asm("__lxstat64");

int logged_access(const char* path, int mode) asm("access");
int logged_access(const char* path, int mode) {
    note(Use::looked, AT_FDCWD, path);
    return static_cast<int>(::syscall(SYS_faccessat, AT_FDCWD, path, mode));
}

int logged_faccessat(int folder, const char* path, int mode, int flags) asm("faccessat");
int logged_faccessat(int folder, const char* path, int mode, int flags) {
    note(Use::looked, folder, path);
    return next_function<int(int, const char*, int, int)>("faccessat")(folder, path, mode, flags);
}

ssize_t logged_readlink(const char* path, char* target, std::size_t size) asm("readlink");
ssize_t logged_readlink(const char* path, char* target, std::size_t size) {
    note(Use::looked, AT_FDCWD, path);
    return plain_readlink(path, target, size);
}

/// gcc opens a system header by its real path, so this is all that shows the links that led to it.
char* logged_realpath(const char* path, char* real) asm("realpath");
char* logged_realpath(const char* path, char* real) {
    static auto* const next = next_function<char*(const char*, char*)>("realpath");
    note(Use::looked, AT_FDCWD, path);
    return next(path, real);
}

char* logged_checked_realpath(const char* path, char* real, std::size_t size) asm("__realpath_chk");
char* logged_checked_realpath(const char* path, char* real, std::size_t /*size*/) {
    return logged_realpath(path, real);
}

DIR* logged_opendir(const char* path) asm("opendir");
DIR* logged_opendir(const char* path) {
    note(Use::loaded, AT_FDCWD, path);
    return next_function<DIR*(const char*)>("opendir")(path);
}

const char* logged_getenv(const char* name) asm("getenv");
const char* logged_getenv(const char* name) {
    append(Use::variable, {}, name);
    return own_variable(name);
}

std::tm* logged_localtime(const std::time_t* time) asm("localtime");
std::tm* logged_localtime(const std::time_t* time) {
    append(Use::clock, {}, "");
    return next_function<std::tm*(const std::time_t*)>("localtime")(time);
}

std::tm* logged_localtime_r(const std::time_t* time, std::tm* date) asm("localtime_r");
std::tm* logged_localtime_r(const std::time_t* time, std::tm* date) {
    append(Use::clock, {}, "");
    return next_function<std::tm*(const std::time_t*, std::tm*)>("localtime_r")(time, date);
}

}  // namespace warpbench::parked
