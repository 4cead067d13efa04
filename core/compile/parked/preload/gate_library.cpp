// Preloaded into a tool, this parks it when it opens the gate, and forks a copy for each request.
// It lives in other people's programs, so it uses nothing of the C++ runtime.

#include "compile/parked/gate.hpp"
#include "compile/parked/preload/preload.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpbench::parked {
namespace {

using Path = std::array<char, PATH_MAX>;

/// Ends the process by a signal, which Warpbench never takes for the tool's answer.
[[noreturn]] void abandon() {
    ::kill(::getpid(), SIGKILL);
    ::_exit(1);
}

/// Ends the process with a message that names the gate, which tells Warpbench not to try again.
[[noreturn]] void refuse(const char* why) {
    ::dprintf(STDERR_FILENO, "%s: %s\n", gate_name.begin(), why);
    ::_exit(1);
}

long number_in(const char* text) {
    return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

Path in_folder(const char* name) {
    Path path{};
    if (std::snprintf(path.data(), path.size(), "%s/%s", folder_alias.begin(), name) < 0) abandon();
    return path;
}

bool move_descriptor(int from, int to) {
    return from >= 0 && ::dup2(from, to) >= 0 && ::close(from) == 0;
}

/// Opens a file without going through this library's own `open`, which would log it or park at it.
int plain_open(const char* path, int flags) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags));
}

bool enter_folder(const char* path) {
    return move_descriptor(plain_open(path, O_RDONLY | O_DIRECTORY), folder_descriptor);
}

/// A forked descriptor shares its file and position with the parked tool. So each file that is open in the tool's
/// folder is opened again, under the same name and at the same position, in the copy's folder.
void reopen_files(std::string_view old_folder) {
    DIR* descriptors = ::opendir("/proc/self/fd");
    if (descriptors == nullptr) abandon();
    while (const dirent* entry = ::readdir(descriptors)) {
        Path target{};
        if (::readlinkat(::dirfd(descriptors), entry->d_name, target.data(), target.size() - 1) < 0) continue;
        if (!std::string_view(target.data()).starts_with(old_folder) || target[old_folder.size()] != '/') continue;
        const auto fd = static_cast<int>(number_in(entry->d_name));
        const int own = plain_open(in_folder(&target[old_folder.size() + 1]).data(), ::fcntl(fd, F_GETFL));
        if (::lseek(own, ::lseek(fd, 0, SEEK_CUR), SEEK_SET) < 0 || !move_descriptor(own, fd)) abandon();
    }
    ::closedir(descriptors);
}

void send_status(int connection, int status) {
    ::send(connection, end_mark.data(), end_mark.size(), MSG_NOSIGNAL);
    ::send(connection, &status, sizeof status, MSG_NOSIGNAL);
}

/// Answers as soon as a copy's work is done, because freeing a compiler's memory takes a tenth of a small build's time.
void answer_at_exit(int code, void* /*argument*/) {
    if (std::fflush(nullptr) != 0) abandon();
    send_status(STDERR_FILENO, W_EXITCODE(code, 0));
    ::shutdown(STDERR_FILENO, SHUT_WR);
    ::_exit(code);
}

void become_copy(int connection, pid_t parent) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    Path folder{};
    const ssize_t got = ::read(connection, folder.data(), folder.size());
    if (::getppid() != parent || got <= 0 || folder[static_cast<std::size_t>(got) - 1] != 0) abandon();
    if (::dup2(connection, STDOUT_FILENO) < 0 || !move_descriptor(connection, STDERR_FILENO) ||
        !enter_folder(folder.data()))
        abandon();
    reopen_files(own_variable(folder_variable));
    ::on_exit(answer_at_exit, nullptr);
}

struct Copy {
    pid_t pid = 0;
    int connection = -1;
    int process = -1;  ///< readable once it has ended

    void end() {
        ::kill(pid, SIGKILL);
        int status = 0;
        if (::waitpid(pid, &status, 0) == pid) send_status(connection, status);
        close();
    }

    void close() {
        ::close(connection);
        ::close(process);
        *this = {};
    }
};

void limit_cpu_time(rlim_t seconds) {
    rlimit limit{};
    ::getrlimit(RLIMIT_CPU, &limit);
    limit.rlim_cur = std::min(seconds, limit.rlim_max);
    ::setrlimit(RLIMIT_CPU, &limit);
}

int process_descriptor(pid_t pid) {
    return static_cast<int>(::syscall(SYS_pidfd_open, pid, 0));
}

int listen_for_requests() {
    struct stat threads{};
    // This folder has two links of its own, and one for each thread.
    if (::stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3) refuse("a tool with threads cannot fork");
    if (::close(process_descriptor(::getpid())) != 0) refuse("this Linux has no pidfd_open");
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    std::memcpy(address.sun_path, in_folder(socket_name.begin()).data(), sizeof address.sun_path - 1);
    const int listener = ::socket(AF_UNIX, SOCK_STREAM, 0);
    if (::bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(listener, SOMAXCONN) != 0)
        refuse("a socket cannot be created in the temporary folder");
    limit_cpu_time(RLIM_INFINITY);
    if (::write(STDERR_FILENO, parked_mark.data(), parked_mark.size()) < 0) abandon();
    return listener;
}

/// Serves requests by forking. It returns only in a copy, and never in the parked tool. A copy does not park again.
void park() {
    static bool has_parked = false;
    if (has_parked) return;
    has_parked = true;
    constexpr std::size_t most_copies = 4;
    const pid_t self = ::getpid();
    const int listener = listen_for_requests();
    std::array<Copy, most_copies> copies{};
    for (;;) {
        // `watched` holds standard error, the listener, and then each copy's connection and process. Standard error
        // fails when Warpbench is gone, however it ended.
        std::array<pollfd, 2 + (2 * most_copies)> watched{{{STDERR_FILENO, 0, 0}, {-1, POLLIN, 0}}};
        Copy* vacant = nullptr;
        for (std::size_t i = 0; i < most_copies; ++i) {
            watched[2 + (2 * i)] = {copies[i].connection, 0, 0};
            watched[3 + (2 * i)] = {copies[i].process, POLLIN, 0};
            if (copies[i].pid == 0) vacant = &copies[i];
        }
        if (vacant != nullptr) watched[1].fd = listener;
        if (::poll(watched.data(), watched.size(), -1) < 0) continue;
        if (watched[0].revents != 0) abandon();
        for (std::size_t i = 0; i < most_copies; ++i) {
            if (watched[2 + (2 * i)].revents != 0 || watched[3 + (2 * i)].revents != 0) copies[i].end();
        }
        if (vacant == nullptr || watched[1].revents == 0) continue;

        const int connection = ::accept(listener, nullptr, nullptr);
        const pid_t pid = connection < 0 ? -1 : ::fork();
        if (pid < 0) abandon();
        if (pid == 0) {
            ::close(listener);
            for (Copy& other : copies) other.close();
            become_copy(connection, self);
            return;
        }
        *vacant = {pid, connection, process_descriptor(pid)};
        if (vacant->process < 0) abandon();
    }
}

/// Whether the path names the gate, in the working folder or in the tool's. In the tool's folder more may follow the
/// name, for a tool that records the name of its input.
bool is_gate(std::string_view path) {
    if (!path.starts_with(folder_alias) || path.size() == folder_alias.size()) return path == gate_name;
    path.remove_prefix(folder_alias.size() + 1);
    return path.starts_with(gate_name);
}

/// A tool that is given no folder is not to be parked, and only logs its lookups.
[[gnu::constructor]] void set_up() {
    if (const char* folder = own_variable(folder_variable)) {
        if (!enter_folder(folder)) refuse("its folder cannot be opened");
        limit_cpu_time(static_cast<rlim_t>(number_in(own_variable(seconds_variable))));
    }
    start_log();
}

}  // namespace

const char* pass_gate(const char* path) {
    static long opens = 0;
    static Path gate{};
    if (path == nullptr || !is_gate(path) || own_variable(folder_variable) == nullptr) return path;
    const long earlier_opens = opens;
    ++opens;
    if (earlier_opens == number_in(own_variable(skips_variable))) park();
    gate = in_folder(gate_name.begin());
    return gate.data();
}

const char* unsaved_text_of(int folder, const char* path) {
    static Path unsaved{};
    struct stat file{};
    if (own_variable(folder_variable) == nullptr || ::syscall(SYS_newfstatat, folder, path, &file, 0) != 0)
        return nullptr;
    if (std::snprintf(unsaved.data(), unsaved.size(), "%s/%s%lu-%lu", folder_alias.begin(), unsaved_prefix.begin(),
                      file.st_dev, file.st_ino) < 0)
        abandon();
    if (::syscall(SYS_faccessat, AT_FDCWD, unsaved.data(), F_OK) != 0) return nullptr;
    park();
    return unsaved.data();
}

}  // namespace warpbench::parked
