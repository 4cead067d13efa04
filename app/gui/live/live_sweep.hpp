#pragma once

#include "document/live_timing.hpp"
#include "experiment/sweep_plan.hpp"
#include "report/sweep_rows.hpp"

namespace warpbench::gui {

/// Results, with the rows that point into them.
struct ShownSweep {
    explicit ShownSweep(SweepResults all) : results(std::move(all)) {}
    ShownSweep(const ShownSweep&) = delete;
    ShownSweep& operator=(const ShownSweep&) = delete;

    const SweepResults results;
    const SweepTable table{results};
};

/// The chosen sweep, and its results: recorded ones, or those of a run as they come in.
class LiveSweep : public QObject {
    Q_OBJECT

public:
    LiveSweep(const SourceFile& source, const ConfigChoice& config, Machine& machine, const LiveBuild& builds,
              LiveTiming& timing);

    const SweepSpec& spec() const { return spec_; }
    /// One of the project's, with the results that lie beside the source.
    void chooseSaved(const std::string& name);
    /// The last run on this source, which is kept point by point. False if there is none.
    bool chooseLastRun();
    bool hasLastRun() const { return is_file(lastRunPath()); }
    Result<> addResults(const fs::path& path);

    /// Whether points can be timed, and whether they are to be.
    bool canTime() const;
    bool timesPoints() const { return wantsTimes_ && canTime(); }
    void setTimesPoints(bool on);

    /// The spec, for the chosen kernel if it names none.
    Result<SweepPlan> plan(const SweepSpec& spec) const;
    void start(const SweepSpec& spec);
    void stop();
    bool isRunning() const { return running_; }
    std::size_t pointsPlanned() const { return planned_; }

    /// Null while there are none.
    const std::shared_ptr<const ShownSweep>& shown() const { return shown_; }
    /// Some of them were read from a file.
    bool isRecorded() const { return recorded_; }
    bool isOutOfDate() const { return outOfDate_; }
    const std::optional<Error>& error() const { return error_; }

    /// The flags field now holds a point's flags. While it does, sweeps start from what it held before.
    void noteAppliedFlags(const QString& flags);

signals:
    void resultsChanged();
    void stateChanged();

private:
    void reset();
    Result<SweepJob> job(SweepSpec spec) const;
    QString baseFlags() const;
    fs::path lastRunPath() const;
    void show(Result<SweepResults> loaded);
    void publish();
    void finish();
    void checkDate();

    const SourceFile& source_;
    const ConfigChoice& config_;
    Machine& machine_;
    const LiveBuild& builds_;
    LiveTiming& timing_;
    SweepSpec spec_;
    SweepResults results_;
    std::shared_ptr<const ShownSweep> shown_;
    std::optional<Error> error_;
    std::size_t planned_ = 0;
    bool wantsTimes_ = true;
    bool running_ = false;
    bool usesGpu_ = false;
    bool recorded_ = false;
    bool outOfDate_ = false;
    std::optional<QString> appliedFlags_;
    QString flagsBefore_;
    QTimer batch_;
    JobLane lane_;
};

}  // namespace warpbench::gui
