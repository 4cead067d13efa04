#pragma once

#include "support/descriptor.hpp"
#include "support/environment.hpp"

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpbench {

using Clock = std::chrono::steady_clock;

/// A program and its arguments. No shell ever sees them.
struct Command {
    fs::path program;
    std::vector<std::string> arguments{};
    fs::path working_folder{};                    ///< If empty, this process's folder.
    std::optional<Environment> environment{};     ///< If unset, this process's environment.
    fs::path input_file{};                        ///< If empty, the child reads what `ChildProcess::send` is given.
    std::optional<std::uint64_t> memory_limit{};  ///< bytes of address space, and of any one file written
    int niceness = 0;                             ///< Added to the niceness of the thread that starts the command.
};

struct ExitStatus {
    int code = 0;
    int signal = 0;  ///< 0 when the process exited by itself
    std::uint64_t peak_memory = 0;

    bool ok() const { return code == 0 && signal == 0; }
    /// Says how the process ended: "exited with status 1", "was ended by signal 11 (Segmentation fault)".
    std::string describe() const;
};

/// A running child process. It has no terminal, so ssh fails at once where it would prompt for a password. Its whole
/// process group ends with this object, because compilers have children that would otherwise run on. The child is also
/// killed when the thread that started it ends, so it cannot outlive a crash.
class ChildProcess {
public:
    enum class Event : std::uint8_t { output, exited, timed_out, stopped };

    static Result<ChildProcess> start(const Command& command);

    ChildProcess(ChildProcess&& other) noexcept;
    ChildProcess& operator=(ChildProcess&&) = delete;
    ~ChildProcess();

    /// Queues bytes for standard input; `wait` delivers them.
    void send(std::string_view bytes) { unsent_.append(bytes); }
    std::size_t unsent_bytes() const { return unsent_.size() - sent_; }
    void close_input() { input_.close(); }

    /// Sends queued input and collects output until an `Event` happens. With `exited`, all output has been collected.
    Event wait(Clock::time_point deadline, const std::stop_token& stop);

    /// Waits up to `timeout` for a stream to be ready, then sends and collects once. Returns whether any output came.
    bool exchange_data(std::chrono::milliseconds timeout);
    /// Our ends of the child's streams, for an event loop to watch. One that has been closed is -1.
    struct Descriptors {
        int input = -1;
        int output = -1;
        int error = -1;
    };
    Descriptors descriptors() const { return {input_.get(), output_.get(), error_.get()}; }

    bool has_exited() const;
    /// Whether the child, or any process that it has left in its group, is still running.
    bool is_group_running() const;
    void signal_group(int signal) const;

    /// Ends the child gently: closes its input, then sends SIGTERM, then calls `finish`. The child gets `timeout` to
    /// exit after each of the first two steps.
    ExitStatus dismiss(std::chrono::milliseconds timeout);
    /// Kills what is left of the group and collects the child.
    ExitStatus finish();

    /// What the child has written so far. Callers remove what they have used.
    std::string& standard_output() { return output_text_; }
    std::string& standard_error() { return error_text_; }

private:
    ChildProcess() = default;
    void send_unsent();

    pid_t pid_ = -1;
    ExitStatus status_;
    Descriptor input_;
    Descriptor output_;
    Descriptor error_;
    std::string unsent_;
    /// How much of `unsent_` has been delivered. Erasing it piece by piece would take quadratic time.
    std::size_t sent_ = 0;
    std::string output_text_;
    std::string error_text_;
};

}  // namespace warpbench
