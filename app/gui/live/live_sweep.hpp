#pragma once

#include "document/launch_choice.hpp"
#include "live/live_kernel.hpp"
#include "report/sweep/sweep_rows.hpp"
#include "tune/search.hpp"

namespace warpbench::gui {

/// Results, with the rows that point into them.
struct ShownSweep {
    explicit ShownSweep(SweepResults all) : results(std::move(all)) {}
    ShownSweep(const ShownSweep&) = delete;
    ShownSweep& operator=(const ShownSweep&) = delete;

    const SweepResults results;
    const SweepTable table{results};
};

struct TemplateInUse {
    KernelTemplate kernel;
    std::vector<TemplateArgument> arguments{};  ///< It is empty when there is no instance.
};

struct SearchChoice {
    SearchBudget budget{};
    bool resumes = true;  ///< It goes on from the last run, if that was a search of the same code.
};

/// The chosen sweep, and its results: recorded ones, or those of a run as they come in.
class LiveSweep : public QObject {
    Q_OBJECT

public:
    LiveSweep(const SourceFile& source, const ConfigChoice& config, const LaunchChoice& launch, Machine& machine,
              const LiveBuild& builds, const LiveKernel& kernel);

    const SweepSpec& spec() const { return spec_; }
    /// Chooses one of the project's sweeps, with the results that lie beside the source.
    void chooseSaved(const std::string& name);
    /// Chooses the last run on this source, which is kept point by point. It returns false if there is none.
    bool chooseLastRun();
    bool hasLastRun() const { return is_file(lastRunPath()); }
    Result<> addResults(const fs::path& path);

    /// Whether points can be timed, and whether they are to be.
    bool canTime() const;
    bool timesPoints() const { return wantsTimes_ && canTime(); }
    void setTimesPoints(bool on);
    /// Says why the shown points have no times. It is empty if any has one, or if a run would time them.
    QString whyNoTimes() const;

    /// A sweep that names no kernel is for the chosen one.
    Result<SweepJob> job(SweepSpec spec) const;
    /// Returns the template whose parameters the sweep has or could have as axes, and its instance in use.
    std::optional<TemplateInUse> templateFor(const SweepSpec& spec) const;
    /// Once the points are counted, `mayRun` is given their number, and can call the sweep off.
    void start(const SweepSpec& spec, std::function<bool(std::size_t)> mayRun = {});
    /// Searches the sweep's points for the fastest, without timing them all.
    void startSearch(const SweepSpec& spec, const SearchChoice& choice);
    const SearchChoice& searchChoice() const { return searchChoice_; }
    void stop();
    bool isRunning() const { return running_; }
    bool isSearching() const { return running_ && searching_; }
    /// It is 0 while the points are being counted.
    std::size_t pointsPlanned() const { return planned_; }

    /// The results. They are null while there are no points.
    const std::shared_ptr<const ShownSweep>& shown() const { return shown_; }
    /// Whether some of the points were read from a file.
    bool isRecorded() const { return recorded_; }
    bool isOutOfDate() const { return outOfDate_; }
    const std::optional<Error>& error() const { return error_; }

    /// Notes that a point's flags have been put into the flags field. While the field holds them, sweeps start from the
    /// flags that it held before.
    void noteAppliedFlags(const QString& flags);

signals:
    void resultsChanged();
    void stateChanged();

private:
    void reset();
    std::shared_ptr<const Build> newestBuild() const;
    SweepSpec forChosenKernel(SweepSpec spec) const;
    bool hasLaunchFor(const SweepSpec& spec) const;
    QString baseFlags() const;
    fs::path lastRunPath() const;
    using Planner = Result<SweepPlan> (*)(const SweepJob&, const std::stop_token&);
    /// Plans on the lane, because testing the conditions on a million combinations takes seconds. A failure is shown.
    void plan(const SweepSpec& spec, const Result<SweepJob>& job, Planner planner,
              std::function<void(const SweepPlan&)> then);
    void begin(const SweepSpec& spec, const SweepPlan& plan);
    void runSweep(const SweepJob& job, const SweepPlan& plan);
    void runSearch(const SweepJob& job, const SweepPlan& plan);
    /// Call this on the worker. It hands over the points that are new, and the state of a search.
    void post(std::vector<SweepPoint> points, const std::optional<Search>& search, const std::stop_token& stop);
    void show(Result<SweepResults> loaded);
    void publish();
    void finish();
    void checkOutOfDate();

    const SourceFile& source_;
    const ConfigChoice& config_;
    const LaunchChoice& launch_;
    Machine& machine_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    SweepSpec spec_;
    SweepResults results_;
    std::shared_ptr<const ShownSweep> shown_;
    std::optional<Error> error_;
    std::size_t planned_ = 0;
    bool wantsTimes_ = true;
    bool running_ = false;
    bool searching_ = false;
    bool recorded_ = false;
    bool outOfDate_ = false;
    std::optional<QString> appliedFlags_;
    QString flagsBefore_;
    SearchChoice searchChoice_;
    QTimer batch_;
    /// A sweep that is timed runs under this lease. A sweep that is not timed runs on `lane_`.
    std::unique_ptr<GpuLease> lease_;
    JobLane lane_;
};

}  // namespace warpbench::gui
