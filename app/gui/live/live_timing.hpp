#pragma once

#include "document/live_build.hpp"
#include "document/timing_plan.hpp"

namespace warpbench::gui {

/// Times the kernel being looked at, against the baseline if there is one, when asked or after every build.
class LiveTiming : public QObject {
    Q_OBJECT

public:
    LiveTiming(const SourceFile& source, const LiveBuild& builds, Machine& machine);

    /// Waits for a build under way, so that what was just typed is what is timed.
    void run();
    void runAndSaveOutputs(const fs::path& folder);
    void stop();
    bool isRunning() const { return running_ || wanted_; }

    /// While `pending`, the baseline is being built or compared, and a run waits for it.
    void setRival(std::optional<Rival> rival, bool pending);

    const std::optional<Rival>& rival() const { return rival_; }

    /// While a sweep or a profile has the GPU, a run waits.
    void setHeld(bool held);
    /// Neither the GPU nor the baseline has to be waited for.
    bool isReady() const { return !held_ && !rivalIsPending_; }
    /// What a run would do now. Unset when the kernel has no launch.
    Result<std::optional<TimingPlan>> plan() const;

    /// The launches of the chosen kernel, and the one of them in use.
    std::vector<LaunchSpec> launches() const;
    std::optional<LaunchSpec> launch() const;
    std::optional<LaunchSpec> launchOf(const Function& kernel) const;
    void setLaunch(const std::string& name);
    CacheState cache() const { return cache_; }
    void setCache(CacheState cache);
    /// Assignments such as "N=1024 addend=2", over the project's parameters.
    const QString& parameters() const { return parameters_; }
    void setParameters(const QString& text);
    Result<Parameters> resolvedParameters() const;
    bool runsAfterEveryBuild() const { return afterEveryBuild_; }
    void setRunsAfterEveryBuild(bool on);

    /// The last result, if it is of the chosen kernel. While a run goes on it may be an early one.
    std::shared_ptr<const TimingOutcome> outcome() const;
    /// Its round with the chosen cache state, and the live kernel's measurement in that.
    const Timing::Round* round() const;
    const Measurement* measurement() const;
    /// The finished measurement before it, if that had the same launch on the same GPU.
    const Measurement* previousMeasurement() const;
    /// The build, the baseline or the launch has changed since the measurement, or its run did not finish.
    bool isOutOfDate() const;
    const std::optional<Error>& error() const { return error_; }

signals:
    void changed();
    /// The choice of launch or its parameters.
    void launchChanged();
    /// A run was asked for, and the kernel has no launch.
    void launchNeeded();
    /// Whoever holds the GPU must let go.
    void aboutToBeHeld();

private:
    struct Timed {
        std::shared_ptr<const TimingOutcome> outcome;
        TimingPlan plan;
    };

    void reset();
    void runIfAutomatic();
    void startSoon();
    void startIfReady();
    void start(const TimingPlan& plan);
    void receive(const TimingPlan& plan, TimingOutcome outcome);
    Result<Parameters> parametersFor(const Build* build) const;
    std::optional<LaunchSpec> chosenAmong(const std::vector<LaunchSpec>& launches) const;
    const Timing::Round& roundOf(const Timed& timed) const;
    bool isChosen(const Function& kernel) const;

    const SourceFile& source_;
    const LiveBuild& builds_;
    Machine& machine_;
    std::string launchName_;
    CacheState cache_ = CacheState::cold;
    QString parameters_;
    std::optional<Rival> rival_;
    bool rivalIsPending_ = false;
    bool held_ = false;
    bool afterEveryBuild_ = false;
    bool wanted_ = false;
    bool asked_ = false;  ///< by the user, and not by a build
    fs::path outputFolder_;
    bool running_ = false;
    quint64 started_ = 0;
    QTimer soon_;
    std::optional<Timed> last_;
    std::optional<Timed> previous_;
    std::optional<Error> error_;
};

}  // namespace warpbench::gui
