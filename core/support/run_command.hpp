#pragma once

#include "support/child_process.hpp"

#include <functional>

namespace warpbench {

struct RunOptions {
    Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);
    std::uint64_t max_output = 512 * mebibyte;
    std::stop_token stop{};
    /// Called with each line of standard output as it arrives.
    std::function<void(std::string_view)> on_line{};
};

struct CommandResult {
    enum class Ending : std::uint8_t { exited, timed_out, too_much_output };

    Ending ending = Ending::exited;
    ExitStatus status;
    std::string output;
    std::string errors;
    std::string limit{};  ///< The limit that ended it, if one did: "30 s" or "512 MiB".

    bool ok() const { return ending == Ending::exited && status.ok(); }
    /// Says how the command ended, with the end of what it printed.
    std::string describe() const;
};

/// Runs a command to its end. Fails only when it cannot start or is cancelled.
Result<CommandResult> run_command(const Command& command, const RunOptions& options = {});

}  // namespace warpbench
