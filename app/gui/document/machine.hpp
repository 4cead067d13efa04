#pragma once

#include "jobs/job_lane.hpp"
#include "launch/runner_client.hpp"
#include "request/resolve.hpp"

namespace warpbench::gui {

class Machine;

/// What the GPU is wanted for. A later use in this list takes the GPU from an earlier one, and an earlier one waits.
enum class GpuUse : std::uint8_t { timing, profile, sweep, program };

/// The right to run jobs on the GPU. Destroying it stops the job under way, and frees the GPU for the next user.
class GpuLease {
public:
    GpuLease(const GpuLease&) = delete;
    GpuLease& operator=(const GpuLease&) = delete;
    ~GpuLease();

    /// Calls `work(runner, stop_token)` on the one thread that talks to the GPU, and then `done(result)` on this one.
    template <class Work, class Done>
    void submit(Work work, Done done);

private:
    friend class Machine;

    GpuLease(Machine& machine, GpuUse use, std::function<void()> onRevoked)
        : machine_(&machine), use_(use), onRevoked_(std::move(onRevoked)) {}

    Machine* machine_;  ///< It is null once the lease has been revoked.
    GpuUse use_;
    std::function<void()> onRevoked_;
};

/// The user's settings, the toolkits of this machine and the chosen GPU. The last two are found in the background.
class Machine : public QObject {
    Q_OBJECT

public:
    explicit Machine(Command runner);

    /// These two are null until the first search for toolkits has ended.
    const std::shared_ptr<const MachineSetup>& setup() const { return setup_; }
    const ToolkitSet* toolkits() const { return setup_ ? &setup_->toolkits : nullptr; }
    /// While the settings file is damaged these are the defaults, and `settingsDamage` says why.
    const Settings& settings() const { return settings_.settings; }
    const std::optional<Error>& settingsDamage() const { return settings_.damage; }
    Result<> setFastCompile(bool on);
    void findToolkits();
    void addToolkitFolder(const fs::path& folder);
    void removeToolkitFolder(const fs::path& folder);

    /// Installs what is missing of a release; an empty one means the default toolkit's.
    /// With a package, only its headers.
    void install(const QString& release, const QString& package = {});
    void cancelInstall();
    bool isInstalling() const { return setUpLane_.isBusy(); }

    /// The chosen GPU, or why there is none. It is unset until the runner has answered.
    const std::optional<Result<Gpu>>& gpu() const { return gpu_; }
    /// The chosen GPU, if it is known and there is one.
    const Gpu* usableGpu() const { return gpu_ && *gpu_ ? &**gpu_ : nullptr; }
    /// All the GPUs of the chosen one's machine.
    const std::vector<Gpu>& gpus() const { return gpus_; }
    const GpuChoice& gpuChoice() const { return gpuChoice_; }
    void chooseGpu(const GpuChoice& choice);
    void findGpu();
    /// Gives up the wait for a connection.
    void stopFindingGpu();
    /// What a connection is waiting for. It is empty when there is no wait.
    const QString& gpuProgress() const { return gpuProgress_; }

    const std::vector<Connection>& connections() const { return settings().gpu_connections; }
    Result<> saveConnection(const Connection& connection);
    Result<> removeConnection(const std::string& name);
    const Command& runnerCommand() const { return runnerCommand_; }

    /// Whether `leaseGpu` may be called: there is a GPU, and it is free or held for an earlier use.
    bool isGpuAvailableFor(GpuUse use) const;
    /// `onRevoked` is called when a later use or another choice of GPU ends the lease. Its job is stopped by then.
    std::unique_ptr<GpuLease> leaseGpu(GpuUse use, std::function<void()> onRevoked);
    /// Ends the GPU's thread and waits for it. Its jobs post to other objects, so call this before destroying those.
    void shutDownGpu();

signals:
    void toolkitsChanged();
    void gpuChanged();
    void gpuProgressChanged();
    void gpuReleased();
    void settingsChanged();
    void setUpProgress(const QString& step);
    /// An install or a change of folders has ended, and the toolkits will be searched again.
    void setUpFinished(const QString& outcome, bool failed);

private:
    friend class GpuLease;

    template <class Work, class Done>
    void useGpu(Work work, Done done) {
        idle_.start();
        gpuLane_.submit(
            [this, choice = gpuChoice_, work = std::move(work)](const std::stop_token& stop) {
                runner_.choose(choice);
                return work(runner_, stop);
            },
            [this, done = std::move(done)](auto&& result) {
                gpuProgress_.clear();
                done(std::forward<decltype(result)>(result));
            });
    }
    void endLease();
    void revokeLease();
    void finishSetUp(const Result<std::string>& outcome);
    void hangUpIfIdle();
    void rereadConnections();

    UsableSettings settings_ = load_usable_settings();
    std::shared_ptr<const MachineSetup> setup_;
    GpuLease* lease_ = nullptr;
    std::optional<Result<Gpu>> gpu_;
    GpuChoice gpuChoice_;
    std::vector<Gpu> gpus_;
    QString gpuProgress_;
    QTimer idle_;
    Command runnerCommand_;
    RunnerClient runner_;
    // The lanes come last, so that their threads end before what they use.
    JobLane searchLane_;
    JobLane setUpLane_;
    JobLane gpuLane_{std::chrono::seconds(2)};
};

template <class Work, class Done>
void GpuLease::submit(Work work, Done done) {
    if (machine_ != nullptr) machine_->useGpu(std::move(work), std::move(done));
}

}  // namespace warpbench::gui
