#pragma once

#include "measure/timing.hpp"
#include "program/program_control.hpp"
#include "toolchain/discovery.hpp"

namespace warpbench {

constexpr std::uint64_t usual_capture_limit = 8 * gibibyte;

struct CaptureJob {
    UserProgram program;
    CaptureWish wish;  ///< `capture_launch` sets its id and its path.
    fs::path output;
    BufferTypes types{};
    std::optional<Tolerance> tolerance{};
};

struct CaptureOutcome {
    fs::path path;
    Capture capture;
    ProgramRun run;
    /// It is unset if the replay did not get as far as a time.
    std::optional<Timing> replay{};

    /// Returns the program's own times for the launches of the captured kernel and shape, if CUPTI had them.
    std::optional<LaunchTimes> times_in_program() const;
};

/// Says in a sentence how a replay's outputs differ. It is passed in, because report/ is a higher layer.
using DescribeDifference = std::function<std::string(const Timing&)>;

/// Runs a program, captures one launch, replays it and stores the verdict with it. A replay that differs is no failure.
/// The output is replaced only by a whole capture.
Result<CaptureOutcome> capture_launch(RunnerClient& runner, CaptureJob job, const ProgramControl& control,
                                      const ToolkitSet& toolkits, const DescribeDifference& describe,
                                      const std::stop_token& stop = {});

/// Brings the memory of a capture from the runner's machine into its file here.
Result<> fetch_captured_memory(RunnerClient& runner, const fs::path& path, const std::stop_token& stop = {});

}  // namespace warpbench
