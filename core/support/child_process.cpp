#include "support/child_process.hpp"

#include "support/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

namespace warpbench {
namespace {

/// The two ends of a pipe or socket pair.
struct Channel {
    Descriptor ours;
    Descriptor theirs;
};

Result<Channel> channel_from_child() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return fail(ErrorKind::tool_failure, "cannot create a pipe: {}", errno_text());
    return Channel{Descriptor(ends[0]), Descriptor(ends[1])};
}

Result<Channel> channel_to_child(const fs::path& input_file) {
    if (!input_file.empty()) {
        // Opening a named pipe would wait for a writer that may have finished long ago.
        Descriptor file(::open(input_file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        if (!file) return fail(ErrorKind::tool_failure, "cannot read {}: {}", input_file.string(), errno_text());
        ::fcntl(file.get(), F_SETFL, 0);
        return Channel{Descriptor(), std::move(file)};
    }
    // A socket, unlike a pipe, can be written without risking SIGPIPE.
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return fail(ErrorKind::tool_failure, "cannot create a socket pair: {}", errno_text());
    }
    return Channel{Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (auto& string : strings) pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Runs between fork and exec, so it may only make system calls. Returns only on failure.
void execute_in_child(const Command& command, const std::array<int, 3>& streams, pid_t parent, char** argv,
                      char** envp) {
    // An ignored signal would stay ignored across exec, and both the file size limit and `dismiss` rely on signals.
    for (int number = 1; number < NSIG; ++number) std::ignore = std::signal(number, SIG_DFL);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    // The child must lose the terminal and lead a process group. setsid would do both, but Linux shares the CPU evenly
    // among sessions, so the child's niceness would then count for nothing.
    if (const int terminal = ::open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC); terminal >= 0)
        ::ioctl(terminal, TIOCNOTTY);
    ::setpgid(0, 0);
    if (command.niceness != 0) std::ignore = ::nice(command.niceness);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) return;
    for (std::size_t fd = 0; fd < streams.size(); ++fd) {
        if (::dup2(streams[fd], static_cast<int>(fd)) < 0) return;
    }
    if (command.memory_limit) {
        const rlimit limit{*command.memory_limit, *command.memory_limit};
        const rlimit no_core{0, 0};
        ::setrlimit(RLIMIT_AS, &limit);
        ::setrlimit(RLIMIT_FSIZE, &limit);
        ::setrlimit(RLIMIT_CORE, &no_core);
    }
    if (!command.working_folder.empty() && ::chdir(command.working_folder.c_str()) != 0) return;
    ::execve(command.program.c_str(), argv, envp);
}

/// Whoever started this program may have left SIGCHLD ignored. The kernel then discards every child's status, and a
/// failure would look like a success.
void keep_statuses_of_children() {
    struct sigaction present{};
    if (::sigaction(SIGCHLD, nullptr, &present) == 0 && present.sa_handler == SIG_IGN)
        std::ignore = std::signal(SIGCHLD, SIG_DFL);
}

/// Starts the command with vfork, because fork would stall every thread while it copies the page tables of a large
/// window. If the command cannot be started, the child writes `errno` to the descriptor `failure`.
pid_t spawn(const Command& command, const std::array<int, 3>& streams, int failure, char** argv, char** envp) {
    const pid_t parent = ::getpid();
    // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn can set neither limits nor the signal at our death
    const pid_t pid = ::vfork();
    if (pid != 0) return pid;
    execute_in_child(command, streams, parent, argv, envp);
    const int reason = errno;
    std::ignore = ::write(failure, &reason, sizeof reason);
    ::_exit(127);
}

/// Reads once, and closes the descriptor at the end of the stream or on an error. Returns whether there was data.
bool read_into(Descriptor& from, std::string& text) {
    std::array<char, 65536> buffer;
    const ssize_t got = ::read(from.get(), buffer.data(), buffer.size());
    if (got > 0) text.append(buffer.data(), static_cast<std::size_t>(got));
    if (got == 0 || (got < 0 && errno != EINTR)) from.close();
    return got > 0;
}

}  // namespace

std::string ExitStatus::describe() const {
    if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal));
    return fmt::format("exited with status {}", code);
}

Result<ChildProcess> ChildProcess::start(const Command& command) {
    std::vector<std::string> arguments{command.program.string()};
    arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
    std::vector<std::string> variables;
    const Environment environment = command.environment ? *command.environment : current_environment();
    for (const auto& [name, value] : environment) {
        variables.push_back(fmt::format("{}={}", name, value));
    }
    auto argv = pointers_to(arguments);
    auto envp = pointers_to(variables);

    WB_TRY(input, channel_to_child(command.input_file));
    WB_TRY(output, channel_from_child());
    WB_TRY(error, channel_from_child());
    WB_TRY(exec_failure, channel_from_child());

    keep_statuses_of_children();
    const pid_t pid = spawn(command, {input.theirs.get(), output.theirs.get(), error.theirs.get()},
                            exec_failure.theirs.get(), argv.data(), envp.data());
    int reason = pid < 0 ? errno : 0;

    ChildProcess child;
    child.pid_ = pid;
    child.input_ = std::move(input.ours);
    child.output_ = std::move(output.ours);
    child.error_ = std::move(error.ours);
    exec_failure.theirs.close();
    while (::read(exec_failure.ours.get(), &reason, sizeof reason) < 0 && errno == EINTR) {
    }
    if (reason != 0) {
        errno = reason;
        return fail(ErrorKind::tool_failure, "cannot start {}: {}", command.program.string(), errno_text());
    }
    return child;
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept
    : pid_(std::exchange(other.pid_, -1)),
      status_(other.status_),
      input_(std::move(other.input_)),
      output_(std::move(other.output_)),
      error_(std::move(other.error_)),
      unsent_(std::move(other.unsent_)),
      sent_(other.sent_),
      output_text_(std::move(other.output_text_)),
      error_text_(std::move(other.error_text_)) {}

ChildProcess::~ChildProcess() {
    finish();
}

bool ChildProcess::has_exited() const {
    if (pid_ < 0) return true;
    // WNOWAIT keeps the zombie, so that its group's number cannot be reused before `finish` signals it.
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
    return info.si_pid != 0;
}

bool ChildProcess::is_group_running() const {
    if (!has_exited()) return true;
    // Probing the group with kill() would always succeed, because zombies count and the child itself is now one.
    return std::ranges::any_of(list_folder("/proc"), [this](const fs::path& process) {
        const auto id = parse_number<pid_t>(process.filename().native());
        if (!id || ::getpgid(*id) != pid_) return false;
        std::string status;
        std::getline(std::ifstream(process / "stat"), status);
        return !status.empty() && !status.substr(status.rfind(')')).starts_with(") Z");
    });
}

void ChildProcess::signal_group(int signal) const {
    if (pid_ > 0) ::kill(-pid_, signal);
}

void ChildProcess::send_unsent() {
    const ssize_t sent = ::send(input_.get(), unsent_.data() + sent_, unsent_bytes(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0) sent_ += static_cast<std::size_t>(sent);
    const bool is_broken = sent < 0 && errno != EINTR && errno != EAGAIN;
    if (unsent_bytes() == 0 || is_broken) {
        // Unlike `clear`, the swap frees the memory, which can be a whole data file.
        std::string().swap(unsent_);
        sent_ = 0;
    }
}

bool ChildProcess::exchange_data(std::chrono::milliseconds timeout) {
    std::array<pollfd, 3> fds{
        {{output_.get(), POLLIN, 0}, {error_.get(), POLLIN, 0}, {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
    if (::poll(fds.data(), fds.size(), static_cast<int>(timeout.count())) <= 0) return false;
    const auto& [output_poll, error_poll, input_poll] = fds;
    if (input_poll.revents != 0) send_unsent();
    const bool got_output = output_poll.revents != 0 && read_into(output_, output_text_);
    const bool got_error = error_poll.revents != 0 && read_into(error_, error_text_);
    return got_output || got_error;
}

ChildProcess::Event ChildProcess::wait(Clock::time_point deadline, const std::stop_token& stop) {
    for (;;) {
        if (stop.stop_requested()) return Event::stopped;
        if (Clock::now() >= deadline) return Event::timed_out;
        const bool exited = has_exited();
        std::chrono::milliseconds timeout(10);
        // Closed pipes mean that the exit is only moments away.
        if (!output_ && !error_) timeout = std::chrono::milliseconds(1);
        if (exited) timeout = std::chrono::milliseconds(0);
        if (exchange_data(timeout)) return Event::output;
        if (exited) return Event::exited;
    }
}

ExitStatus ChildProcess::dismiss(std::chrono::milliseconds timeout) {
    const auto ends_in_time = [&] {
        const auto deadline = Clock::now() + timeout;
        while (wait(deadline, {}) == Event::output) {
        }
        return has_exited();
    };
    close_input();
    if (!ends_in_time()) {
        ::kill(pid_, SIGTERM);
        ends_in_time();
    }
    return finish();
}

ExitStatus ChildProcess::finish() {
    if (pid_ < 0) return status_;
    signal_group(SIGKILL);
    int status = 0;
    rusage usage{};
    while (::wait4(pid_, &status, 0, &usage) < 0 && errno == EINTR) {
    }
    pid_ = -1;
    status_ = {.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
               .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
               .peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
    return status_;
}

}  // namespace warpbench
