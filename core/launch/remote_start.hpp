#pragma once

#include "launch/connection.hpp"
#include "support/child_process.hpp"

#include <functional>

namespace warpbench {

/// How long to wait before giving up on a runner.
struct RunnerTimeouts {
    /// The time for a connection to open, including any wait in a scheduler's queue.
    std::chrono::milliseconds to_start = std::chrono::minutes(10);
    /// A runner at work is heard from every second, so after this long it is gone.
    std::chrono::milliseconds of_silence = std::chrono::seconds(20);
};

/// A callback that is told what is being waited for, and gets an empty string when the wait is over.
using Progress = std::function<void(const std::string&)>;

/// Starts a shell through the connection's prefix, copies `runner` across unless it is there, and starts it. What the
/// process prints from then on is the runner's. If the runner exits with `restart_status`, the shell starts it again,
/// so that a kernel's fault does not cost the user their place in a scheduler's queue.
Result<ChildProcess> start_remote_runner(const Connection& connection, const fs::path& runner,
                                         const RunnerTimeouts& timeouts, const Progress& progress,
                                         const std::stop_token& stop);

/// Explains why a connection's process ended, from its status and its standard error.
Error explain_remote_end(const Connection& connection, const ExitStatus& status, std::string_view errors,
                         bool was_open);

}  // namespace warpbench
