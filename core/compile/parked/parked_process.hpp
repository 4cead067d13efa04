#pragma once

#include "compile/cache/footprint.hpp"
#include "support/run_command.hpp"
#include "support/scratch_folder.hpp"

#include <map>
#include <memory>
#include <mutex>

namespace warpbench::parked {

/// Returns `command` with each mention of `folder` replaced by the name that a parked tool knows its folder by.
Command with_folder_alias(Command command, const fs::path& folder);

/// Returns a key that changes when the command would run another program, or run in another way or place.
std::string key_of(const Command& command);

/// A tool that has run up to the point where it opens the gate, and waits there. Each use runs a forked copy to its
/// end. Several threads may use it, but the tool ends when the thread that started it does.
class ParkedProcess {
public:
    struct Setup {
        Command command;
        std::map<std::string, std::string> files;  ///< for its folder
        int skipped_opens = 0;
        std::chrono::milliseconds time_limit{};  ///< for reaching the gate
    };

    /// Starts the tool, and does not wait for it to park.
    explicit ParkedProcess(Setup setup);

    /// Waits for the tool to park, and returns whether it has by the deadline.
    bool wait(Clock::time_point deadline, const std::stop_token& stop);
    /// Whether another start might do better: the tool has ended, or what it found on disk before the gate has changed.
    bool is_lost();
    /// Says why this command can never be parked. Returns an empty string if it may be.
    std::string refusal();

    struct Run {
        int exit_code = 0;
        std::string said_before;  ///< what the tool printed before it reached the gate
        std::string said_after;   ///< what the copy printed
    };

    /// Runs a copy in `folder`. The tool's files that `folder` lacks are first copied there, including the log of its
    /// lookups, which the copy continues. Returns nothing unless the copy exited by itself.
    std::optional<Run> run_copy(const fs::path& folder, std::string_view gate_text, const RunOptions& options);

private:
    enum class State : std::uint8_t { starting, parked, lost, refused };

    Result<> start(Setup setup);
    /// Brings the state up to date with what the tool has done. The caller must hold `mutex_`.
    void follow(std::chrono::milliseconds longest_wait);
    bool share_files(const fs::path& folder) const;

    std::optional<ScratchFolder> folder_;
    fs::path program_;
    std::mutex mutex_;                    ///< guards the rest
    std::optional<Footprint> footprint_;  ///< up to the gate
    std::optional<ChildProcess> child_;
    State state_ = State::starting;
    std::string said_;
};

/// Holds one tool whose state depends only on its setup and its footprint.
class ParkingPlace {
public:
    std::shared_ptr<ParkedProcess> find_or_start(ParkedProcess::Setup setup);
    std::string refusal();

private:
    std::mutex mutex_;
    std::string key_;
    std::shared_ptr<ParkedProcess> process_;
};

}  // namespace warpbench::parked
