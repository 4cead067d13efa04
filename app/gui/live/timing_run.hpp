#pragma once

#include "compare/comparison.hpp"
#include "measure/timing.hpp"
#include "measure/timing_plan.hpp"

namespace warpbench::gui {

/// All that one run of the window depends on.
struct TimingRun {
    /// Its first kernel is the live one, and its second the baseline's.
    TimingPlan plan;
    Function kernel;
    Side baselineSide = Side::a;
    CacheState cache = CacheState::cold;
    GpuChoice gpu{};

    /// Whether both would measure the same.
    bool operator==(const TimingRun& other) const;
};

struct TimingOutcome {
    Timing timing;
    /// The index of the live kernel among the timing's sides.
    std::size_t liveSide = 0;
    /// Why the live kernel was timed alone although there is a baseline.
    std::string whyAlone{};
    std::vector<fs::path> written{};
};

/// Where outputs are to be saved, and the launches whose files must not be replaced.
struct OutputPlace {
    fs::path folder{};
    std::vector<LaunchSpec> launches{};
};

/// Times A and B both cold and warm, the run's choice first. Where the launch does not fit the baseline, the live
/// kernel is timed alone. Outputs are saved if there is a folder for them.
Result<TimingOutcome> carryOut(const TimingRun& run, const OutputPlace& outputs, RunnerClient& runner,
                               const std::function<void(TimingOutcome)>& onEarly, const std::stop_token& stop);

}  // namespace warpbench::gui
