#include "document/machine.hpp"

#include "toolchain/install.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {

Machine::Machine(Command runner) : runnerCommand_(runner), runner_(std::move(runner)) {
    runner_.progress = [this](const std::string& text) {
        QMetaObject::invokeMethod(this, [this, text = toQt(text)] {
            gpuProgress_ = gpuLane_.isBusy() ? text : QString();
            emit gpuProgressChanged();
        });
    };
    idle_.setInterval(std::chrono::minutes(5));
    connect(&idle_, &QTimer::timeout, this, &Machine::hangUpIfIdle);
    findToolkits();
    findGpu();
}

void Machine::findToolkits() {
    struct Found {
        UsableSettings settings;
        ToolkitSet toolkits;
    };
    searchLane_.submit(
        [](const std::stop_token& stop) -> Result<Found> {
            const UsableSettings settings = load_usable_settings();
            return Found{settings, find_toolkits(settings.settings, stop)};
        },
        [this](const Result<Found>& found) {
            ToolkitSet toolkits;
            if (found) {
                settings_ = found->settings;
                toolkits = found->toolkits;
            } else {
                toolkits.problems = {found.error().message};
            }
            setup_ = std::make_shared<const MachineSetup>(MachineSetup{settings(), toolkits});
            emit toolkitsChanged();
            emit settingsChanged();
        });
}

Result<> Machine::setFastCompile(bool on) {
    WB_CHECK(update_settings([on](Settings& changed) { changed.fast_compile = on; }));
    findToolkits();
    return {};
}

void Machine::addToolkitFolder(const fs::path& folder) {
    setUpLane_.submit(
        [folder](const std::stop_token& stop) {
            return add_toolkit_folder(folder, stop).map([](const Toolkit& added) {
                return fmt::format("Added CUDA {}.", added.version);
            });
        },
        [this](const Result<std::string>& outcome) { finishSetUp(outcome); });
    emit setUpProgress(tr("Checking %1").arg(pathText(folder)));
}

void Machine::removeToolkitFolder(const fs::path& folder) {
    const auto removed = update_settings([&](Settings& changed) { changed.toolkit_folders.erase(folder); });
    finishSetUp(removed.map([&] { return fmt::format("Forgot {}. Nothing was deleted.", folder.string()); }));
}

void Machine::install(const QString& release, const QString& package) {
    if (isInstalling()) return;
    setUpLane_.submit(
        [this, known = settings(), release = release.trimmed().toStdString(),
         package = package.toStdString()](const std::stop_token& stop) -> Result<std::string> {
            const auto set = find_toolkits(known, stop);
            WB_TRY(plan, package.empty() ? plan_install(set, release) : plan_package_install(set, release, package));
            if (plan.scope == InstallScope::nothing)
                return fmt::format("{} is already fully installed.", plan.describe());
            const auto progress = [this, &stop](std::string_view step) {
                QMetaObject::invokeMethod(this, [this, stop, step = toQt(step)] {
                    if (!stop.stop_requested()) emit setUpProgress(step);
                });
            };
            WB_CHECK(warpbench::install(plan, progress, stop));
            return fmt::format("Installed {}.", plan.describe());
        },
        [this](const Result<std::string>& outcome) { finishSetUp(outcome); });
    emit setUpProgress(tr("Checking what is missing"));
}

void Machine::cancelInstall() {
    setUpLane_.cancel();
    finishSetUp("Cancelled.");
}

void Machine::finishSetUp(const Result<std::string>& outcome) {
    emit setUpFinished(sentence(outcome ? *outcome : outcome.error().message), !outcome);
    findToolkits();
}

void Machine::chooseGpu(const GpuChoice& choice) {
    gpuChoice_ = choice;
    findGpu();
}

void Machine::findGpu() {
    struct Found {
        std::vector<Gpu> all;
        Result<Gpu> chosen;
    };
    gpu_.reset();
    gpus_.clear();
    gpuLane_.cancel();
    gpuProgress_.clear();
    revokeLease();
    useGpu(
        [](RunnerClient& runner, const std::stop_token& stop) -> Result<Found> {
            WB_TRY(all, runner.list(stop));
            return Found{all, runner.probe(stop)};
        },
        [this](const Result<Found>& found) {
            if (found) gpus_ = found->all;
            gpu_ = found ? found->chosen : fail(found.error());
            emit gpuChanged();
        });
    emit gpuChanged();
}

void Machine::stopFindingGpu() {
    if (gpu_) return;
    gpuLane_.cancel();
    gpu_ = fail(ErrorKind::connection_failed, "connecting to {} was cancelled", gpuChoice_.connection.name);
    emit gpuChanged();
}

bool Machine::isGpuAvailableFor(GpuUse use) const {
    if (usableGpu() == nullptr) return false;
    return lease_ == nullptr || lease_->use_ < use;
}

std::unique_ptr<GpuLease> Machine::leaseGpu(GpuUse use, std::function<void()> onRevoked) {
    revokeLease();
    std::unique_ptr<GpuLease> lease(new GpuLease(*this, use, std::move(onRevoked)));
    lease_ = lease.get();
    return lease;
}

void Machine::endLease() {
    if (lease_ == nullptr) return;
    lease_->machine_ = nullptr;
    lease_ = nullptr;
    gpuLane_.cancel();
    gpuProgress_.clear();
}

void Machine::revokeLease() {
    if (lease_ == nullptr) return;
    // The function is copied, because calling it makes the holder destroy the lease that owns it.
    const std::function<void()> onRevoked = lease_->onRevoked_;
    endLease();
    onRevoked();
}

void Machine::shutDownGpu() {
    endLease();
    gpuLane_.shutDown();
}

GpuLease::~GpuLease() {
    Machine* const machine = machine_;
    if (machine == nullptr) return;
    machine->endLease();
    emit machine->gpuReleased();
}

/// An idle connection is closed, because a scheduler charges for it and other users may be waiting for the GPU.
void Machine::hangUpIfIdle() {
    if (gpuLane_.isBusy()) return;
    idle_.stop();
    if (gpuChoice_.connection.is_local()) return;
    gpuLane_.submit(
        [this](const std::stop_token& /*stop*/) -> Result<> {
            runner_.hang_up();
            return {};
        },
        [](const Result<>& /*done*/) {});
}

Result<> Machine::saveConnection(const Connection& connection) {
    WB_CHECK(save_connection(connection));
    rereadConnections();
    return {};
}

Result<> Machine::removeConnection(const std::string& name) {
    WB_CHECK(remove_connection(name));
    rereadConnections();
    return {};
}

void Machine::rereadConnections() {
    settings_ = load_usable_settings();
    if (setup_) setup_ = std::make_shared<const MachineSetup>(MachineSetup{settings(), setup_->toolkits});
    emit settingsChanged();
    const GpuChoice now = choose_gpu(connections(), gpuChoice_.name()).value_or(GpuChoice{});
    if (now != gpuChoice_) chooseGpu(now);
}

}  // namespace warpbench::gui
