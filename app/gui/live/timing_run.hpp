#pragma once

#include "experiment/timing.hpp"

namespace warpbench::gui {

/// The baseline's kernel that the chosen one is held against.
struct Rival {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
    Function kernel;
    bool isSideA = true;

    bool operator==(const Rival& other) const;
};

/// All that one run depends on.
struct TimingPlan {
    Entrant live;
    Function kernel;
    std::optional<Entrant> baseline{};
    bool baselineIsSideA = true;
    CacheState cache = CacheState::cold;
    GpuChoice gpu{};

    /// Builds count as equal when their code is.
    bool operator==(const TimingPlan& other) const;
};

struct TimingOutcome {
    Timing timing;
    std::size_t liveSide = 0;
    std::string whyAlone{};  ///< though there is a baseline
    std::vector<fs::path> written{};
};

/// Where outputs are to be saved, and the launches whose files must not be replaced.
struct OutputPlace {
    fs::path folder{};
    std::vector<LaunchSpec> launches{};
};

/// A and B are timed cold and warm, the plan's choice first. Where the launch does not fit the baseline, the live
/// kernel is timed alone. Outputs are saved if there is a folder for them.
Result<TimingOutcome> carryOut(const TimingPlan& plan, const OutputPlace& outputs, RunnerClient& runner,
                               const std::function<void(TimingOutcome)>& onEarly, const std::stop_token& stop);

}  // namespace warpbench::gui
