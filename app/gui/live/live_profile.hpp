#pragma once

#include "document/live_timing.hpp"

namespace warpbench {
class Heat;
class ProfileReading;
struct Profile;
}  // namespace warpbench

namespace warpbench::gui {

/// The profiles of the open file, and which of them belong to the chosen kernel and to its baseline.
class LiveProfile : public QObject {
    Q_OBJECT

public:
    struct Kept {
        std::shared_ptr<const Profile> profile{};
        std::shared_ptr<const std::string> report{};  ///< null for one that was read from a file

        bool isRecorded() const { return report == nullptr; }
        bool operator==(const Kept&) const = default;
    };

    LiveProfile(const SourceFile& source, const LiveBuild& builds, LiveTiming& timing, Machine& machine);

    /// Profiles the chosen kernel, and the baseline too unless that has been done. Waits for a build under way.
    void run();
    void stop();
    bool isRunning() const { return wanted_ || running_; }
    const std::optional<Error>& error() const { return error_; }

    /// Reads the file's stored profiles, once. Until then the window shows nothing of them.
    void recall();
    Result<> addResults(const fs::path& path);
    /// Adds the shown profile and the baseline's to a results file.
    Result<> saveResults(const fs::path& path) const;
    bool isLooking() const { return loadLane_.isBusy() || matchLane_.isBusy(); }

    /// That of the chosen kernel's code, or else its latest. Its `profile` is null if there is none.
    const Kept& shown() const { return shown_; }
    /// `shown` with the last build that had its code; null if none has had.
    const std::shared_ptr<const ProfileReading>& reading() const { return reading_; }
    /// Why `shown` is not of what would run now; empty if it is.
    QString whyStale() const;
    /// Of A and B; null unless both have a profile of their code.
    std::pair<std::shared_ptr<const Profile>, std::shared_ptr<const Profile>> sides() const;

    bool showsHeat() const { return showsHeat_; }
    void setShowsHeat(bool on);
    /// That of `reading`, if it is to be painted.
    std::shared_ptr<const Heat> heat() const;

signals:
    void changed();
    /// Only `isRunning`, `error` or `whyStale` has changed.
    void stateChanged();

private:
    /// What decides which profiles apply.
    struct Inputs {
        std::shared_ptr<const Inspection> inspection;
        Function kernel{};
        std::string launchHash{};
        std::optional<Rival> rival{};
        std::string rivalLaunchHash{};
        std::vector<Kept> kept{};

        bool operator==(const Inputs&) const = default;
    };

    void reset();
    void startIfReady();
    void start(const TimingPlan& plan);
    void finish();
    void keep(Kept added);
    const Function* chosenKernel() const;
    void refresh();
    void match(const Inputs& inputs);
    fs::path lastRunsPath() const;

    const SourceFile& source_;
    const LiveBuild& builds_;
    LiveTiming& timing_;
    Machine& machine_;
    bool wanted_ = false;
    bool running_ = false;
    bool recalled_ = false;
    bool showsHeat_ = true;
    std::optional<Error> error_;
    std::vector<Kept> kept_;  ///< the oldest first
    std::optional<Inputs> inputs_;
    Kept shown_;
    Kept rival_;
    bool hasTheCode_ = false;
    std::shared_ptr<const ProfileReading> reading_;
    QTimer soon_;
    JobLane loadLane_;
    JobLane matchLane_;
};

}  // namespace warpbench::gui
