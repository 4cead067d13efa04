#pragma once

#include "document/config_choice.hpp"
#include "inspect/inspection.hpp"
#include "jobs/live_lanes.hpp"
#include "request/make_build.hpp"

namespace warpbench::gui {

/// Rebuilds as the source or the config changes, and holds the builds.
class LiveBuild : public QObject {
    Q_OBJECT

public:
    /// The longest that an edit waits before its build is asked for.
    static constexpr std::chrono::milliseconds typingPause{100};
    /// How long a failed build must be left alone before other toolkits are tried. Most errors are half-typed text.
    static constexpr std::chrono::milliseconds pauseBeforeOtherToolkits{1500};

    LiveBuild(const SourceFile& source, const ConfigChoice& config, const Machine& machine);

    /// Compiles again without the cache.
    void rebuild();

    /// The last build that succeeded, or null.
    const std::shared_ptr<const Build>& shown() const { return shown_.build; }
    /// These three belong to the shown build.
    const std::shared_ptr<const Request>& request() const { return shown_.request; }
    const Toolkit& toolkit() const { return shown_.toolkit; }
    const std::shared_ptr<const PtxProgram>& ptx() const { return shown_.ptx; }
    /// The last build whose code differs from the shown one's, or null. One that arrived while a newer text was being
    /// built does not count, since it is of a half-typed edit.
    const std::shared_ptr<const Build>& previous() const;

    /// The last good build that arrived with no newer one under way, as when typing has paused, or null. The changes of
    /// the next build are counted from it.
    const std::shared_ptr<const Build>& rested() const { return rested_.build; }

    /// Attempts are numbered as they start, so that other objects can tell which of two results is the newer.
    std::uint64_t lastStarted() const { return lastStarted_; }
    std::uint64_t lastEnded() const { return lastEnded_; }

    /// The last build that ended, with errors or without. It is null if it could not be run, and `error` says why.
    const std::shared_ptr<const Build>& latest() const { return latest_; }
    const std::optional<Error>& error() const { return error_; }
    /// The messages of the latest attempt, `error` included.
    std::vector<Diagnostic> diagnostics() const;
    /// Another toolkit that builds what the latest attempt could not, once one has been found.
    const std::optional<WorkingToolkit>& workingToolkit() const { return workingToolkit_; }

    bool hasFailed() const { return error_ || (latest_ && !latest_->ok()); }
    /// What is shown is older than an attempt that failed.
    bool isStale() const { return shown() && hasFailed(); }
    bool isBuilding() const { return pending_ || compileLane_.isBusy(); }
    bool isPreparing() const { return prepareLane_.isBusy(); }

    /// The tools that make the next edit quick. They are null when the setting is off.
    const std::shared_ptr<ParkedTools>& parkedTools() const { return parkedTools_; }

signals:
    /// A build started or ended.
    void stateChanged();
    /// An attempt that uses the parked tools has started.
    void startedOnFastPath();
    /// An attempt ended, well or badly.
    void finished();
    void shownChanged();
    void workingToolkitChanged();

private:
    struct Made {
        std::shared_ptr<const Request> request{};
        Toolkit toolkit{};
        std::shared_ptr<const Build> build{};
        std::shared_ptr<const PtxProgram> ptx{};
        std::string codeHash{};
    };
    /// What was shown of a source when another was chosen.
    struct LeftSource {
        Made shown;
        Made rested;
        std::shared_ptr<const Build> beforeRested;
    };
    enum class CacheUse : std::uint8_t { use, bypass };

    void leave();
    void reset();
    void schedule();
    void start(CacheUse cacheUse);
    void publish(const Result<Made>& result);
    void checkFootprint();
    void show(const Made& made);
    void prepareForEdits();
    void tryOtherToolkits();
    void stopTryingOtherToolkits();

    const SourceFile& source_;
    const ConfigChoice& config_;
    const Machine& machine_;
    Made shown_;
    /// These are the build that `rested` returns, and the last earlier such build whose code differs from it.
    Made rested_;
    std::shared_ptr<const Build> beforeRested_;
    std::map<fs::path, LeftSource> leftSources_;
    std::shared_ptr<const Build> latest_;
    std::optional<Error> error_;
    std::vector<Diagnostic> notes_;
    std::optional<WorkingToolkit> workingToolkit_;
    std::shared_ptr<ParkedTools> parkedTools_;
    std::uint64_t lastStarted_ = 0;
    std::uint64_t lastEnded_ = 0;
    bool pending_ = false;
    /// The defaults changed, as when a GPU was found, so the next build is not to be compared with the shown one.
    bool forgetsShown_ = false;
    /// Something changed on disk during a build, which may or may not have seen it.
    bool footprintInDoubt_ = false;
    QTimer pause_;
    QTimer otherToolkitsPause_;
    FileWatch headers_;
    FileWatch footprint_;
    LiveLanes compileLane_{Urgency::build};
    JobLane prepareLane_{Urgency::build};
    JobLane otherToolkitsLane_{Urgency::analysis};
};

}  // namespace warpbench::gui
