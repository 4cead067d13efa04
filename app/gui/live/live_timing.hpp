#pragma once

#include "live/live_plan.hpp"
#include "live/timing_run.hpp"

namespace warpbench::gui {

/// Times the kernel being looked at, against the baseline if there is one, when asked or after every build.
class LiveTiming : public QObject {
    Q_OBJECT

public:
    LiveTiming(const SourceFile& source, Machine& machine, const LiveBuild& builds, const LiveKernel& kernel,
               const LivePlan& plan);

    /// The run starts once the plan has settled and the GPU is free.
    void run();
    void runAndSaveOutputs(const fs::path& folder);
    void stop();
    bool isRunning() const { return lease_ != nullptr || wanted_ != Wanted::no; }

    CacheState cache() const { return cache_; }
    void setCache(CacheState cache);
    bool runsAfterEveryBuild() const { return afterEveryBuild_; }
    void setRunsAfterEveryBuild(bool on);

    /// The last result, if it is of the chosen kernel. While a run goes on it may be an early one.
    std::shared_ptr<const TimingOutcome> outcome() const;
    /// Its round with the chosen cache state, and the live kernel's measurement in that. Both may be null.
    const Timing::Round* round() const;
    const Measurement* measurement() const;
    /// The finished measurement before it, if that had the same launch on the same GPU.
    const Measurement* previousMeasurement() const;
    /// The build, the baseline or the launch has changed since the measurement, or its run did not finish.
    bool isOutOfDate() const;
    const std::optional<Error>& error() const { return error_; }

signals:
    void changed();
    /// The user asked for a run, and the kernel has no launch.
    void launchNeeded();

private:
    enum class Wanted : std::uint8_t { no, automatically, byTheUser };

    struct Timed {
        std::shared_ptr<const TimingOutcome> outcome;
        TimingRun run;
    };

    void reset();
    void runIfAutomatic();
    void startSoon();
    void startIfReady();
    TimingRun runOf(const TimingPlan& plan) const;
    void start(const TimingRun& run);
    void receive(const TimingRun& run, TimingOutcome outcome);
    const Timing::Round& roundOf(const Timed& timed) const;
    bool isChosen(const Function& kernel) const;

    const SourceFile& source_;
    Machine& machine_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LivePlan& plan_;
    CacheState cache_ = CacheState::cold;
    bool afterEveryBuild_ = false;
    Wanted wanted_ = Wanted::no;
    fs::path outputFolder_;
    quint64 runsStarted_ = 0;
    QTimer soon_;
    std::optional<Timed> last_;
    std::optional<Timed> previous_;
    std::optional<Error> error_;
    /// It is held while a run is under way.
    std::unique_ptr<GpuLease> lease_;
};

}  // namespace warpbench::gui
