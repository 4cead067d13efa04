#pragma once

#include "live/live_plan.hpp"

namespace warpbench {
class Heat;
class ProfiledKernel;
struct Profile;
}  // namespace warpbench

namespace warpbench::gui {

/// The profiles of the open file, and which of them belong to the chosen kernel and to its baseline.
class LiveProfile : public QObject {
    Q_OBJECT

public:
    struct Kept {
        std::shared_ptr<const Profile> profile{};
        std::shared_ptr<const std::string> report{};  ///< It is null for a profile that was read from a file.

        bool isRecorded() const { return report == nullptr; }
        bool operator==(const Kept&) const = default;
    };

    LiveProfile(const SourceFile& source, Machine& machine, const LiveBuild& builds, const LiveKernel& kernel,
                const LiveInspection& inspections, const LivePlan& plan);

    /// Profiles the chosen kernel, and the baseline too unless that has been done. Waits for a build under way.
    void run();
    void stop();
    bool isRunning() const { return wanted_ || lease_ != nullptr; }
    const std::optional<Error>& error() const { return error_; }

    /// Reads the file's stored profiles, once. Until then the window shows nothing of them.
    void recall();
    Result<> addResults(const fs::path& path);
    /// Adds the shown profile and the baseline's to a results file.
    Result<> saveResults(const fs::path& path) const;
    bool isLooking() const { return loadLane_.isBusy() || matchLane_.isBusy(); }

    /// The profile of the chosen kernel's code, or else its latest. Its `profile` is null if there is none.
    const Kept& shown() const { return shown_; }
    /// The shown profile, attached to the last build that had its code. It is null if no build has had that code.
    const std::shared_ptr<const ProfiledKernel>& profiled() const { return profiled_; }
    /// Says why `shown` is not of what would run now. It is empty when the profile is up to date.
    QString whyStale() const;
    /// The profiles of A and B. Both are null unless both sides have a profile of their code.
    std::pair<std::shared_ptr<const Profile>, std::shared_ptr<const Profile>> sides() const;

    bool showsHeat() const { return showsHeat_; }
    void setShowsHeat(bool on);
    /// The heat of `profiled`, or null if it is not to be painted.
    std::shared_ptr<const Heat> heat() const;
    /// Whether a trace's counts are to be painted, which they are while no profile is up to date.
    bool leavesHeatToTrace() const { return showsHeat_ && (!heat() || !whyStale().isEmpty()); }

signals:
    void changed();
    /// Only `isRunning`, `error` or `whyStale` has changed.
    void stateChanged();
    /// The user asked for a profile, and the kernel has no launch.
    void launchNeeded();

private:
    /// What decides which profiles apply.
    struct Inputs {
        std::shared_ptr<const Inspection> inspection;
        Function kernel{};
        std::string launchHash{};
        std::optional<BaselineKernel> baseline{};
        std::string baselineLaunchHash{};
        std::vector<Kept> kept{};

        bool operator==(const Inputs&) const = default;
    };

    void reset();
    void startIfReady();
    void start(const TimingPlan& plan);
    void keep(Kept added);
    const Function* chosenKernel() const;
    void refresh();
    void match(const Inputs& inputs);
    fs::path lastRunsPath() const;

    const SourceFile& source_;
    Machine& machine_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const LivePlan& plan_;
    bool wanted_ = false;
    bool recalled_ = false;
    bool showsHeat_ = true;
    std::optional<Error> error_;
    std::vector<Kept> kept_;  ///< The oldest comes first.
    std::optional<Inputs> inputs_;
    Kept shown_;
    Kept ofBaseline_;
    bool hasTheCode_ = false;  ///< The inspected build has the code that `shown_` was taken of.
    std::shared_ptr<const ProfiledKernel> profiled_;
    QTimer soon_;
    /// It is held while a profile is being taken.
    std::unique_ptr<GpuLease> lease_;
    JobLane loadLane_;
    JobLane matchLane_;
};

}  // namespace warpbench::gui
