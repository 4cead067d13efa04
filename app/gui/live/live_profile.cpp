#include "live/live_profile.hpp"

#include "measure/profiling.hpp"
#include "names/names.hpp"
#include "parse/pairing.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "results/stored_profiles.hpp"
#include "support/hash.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

using Kept = LiveProfile::Kept;

/// Returns the newest profile of the kernel's code with this launch, or else the newest of its code with any launch.
Kept bestFor(std::span<const Kept> kept, const Build& build, const Function& kernel, const std::string& launchHash) {
    const std::string codeHash = code_hash_of(build, kernel);
    Kept ofTheCode;
    Kept ofTheLaunch;
    for (const Kept& each : kept) {
        if (each.profile->stable_name != kernel.stable_name || each.profile->code_hash != codeHash) continue;
        ofTheCode = each;
        if (each.profile->launch_hash == launchHash) ofTheLaunch = each;
    }
    return ofTheLaunch.profile ? ofTheLaunch : ofTheCode;
}

struct TakenProfiles {
    /// The live kernel's comes last, so that it counts as the newest.
    std::vector<ProfileRun> runs;
    /// If the baseline cannot be profiled, this says why, and the live kernel's profile is still kept.
    std::optional<Error> baselineError{};
};

Result<TakenProfiles> takeProfiles(RunnerClient& runner, const KernelToTime& live,
                                   const std::optional<KernelToTime>& baseline, const std::stop_token& stop) {
    WB_TRY(ofLive, run_profile(runner, live, {}, usual_profile_limit, stop));
    TakenProfiles taken;
    if (baseline) {
        auto ofBaseline = about("the baseline", run_profile(runner, *baseline, {}, usual_profile_limit, stop));
        taken.baselineError = errorOf(ofBaseline);
        if (ofBaseline) taken.runs.push_back(std::move(*ofBaseline));
    }
    taken.runs.push_back(std::move(ofLive));
    return taken;
}

/// Stores the newest profiles for the next start. A file that cannot be read, such as a later release's, is left alone.
Result<> storeLastProfiles(const fs::path& path, const std::string& source, std::span<const ProfileRun> taken) {
    const auto keepNewest = [&](StoredResults& stored) -> Result<> {
        constexpr std::ptrdiff_t most = 12;
        for (const ProfileRun& each : taken) stored.add_profiles(source, {&each.profile, 1});
        std::vector<Profile>& profiles = stored.profiles;
        if (std::ssize(profiles) > most) profiles.erase(profiles.begin(), profiles.end() - most);
        return {};
    };
    WB_CHECK(make_folder(path.parent_path()));
    return update_results_file(path, keepNewest, Durability::disposable);
}

}  // namespace

LiveProfile::LiveProfile(const SourceFile& source, Machine& machine, const LiveBuild& builds, const LiveKernel& kernel,
                         const LiveInspection& inspections, const LivePlan& plan)
    : source_(source), machine_(machine), builds_(builds), kernel_(kernel), inspections_(inspections), plan_(plan) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &LiveProfile::startIfReady);
    connect(&source, &SourceFile::opened, this, &LiveProfile::reset);
    connect(&inspections, &LiveInspection::changed, this, &LiveProfile::refresh);
    connect(&plan, &LivePlan::changed, this, &LiveProfile::refresh);
    connect(&kernel, &LiveKernel::changed, this, [this] {
        error_.reset();
        emit stateChanged();
    });
    connect(&machine, &Machine::gpuProgressChanged, this, &LiveProfile::stateChanged);
    connect(&machine, &Machine::gpuChanged, this, &LiveProfile::refresh);
    connect(&machine, &Machine::gpuReleased, this, [this] {
        if (wanted_) soon_.start();
    });
}

void LiveProfile::reset() {
    stop();
    loadLane_.cancel();
    matchLane_.cancel();
    recalled_ = false;
    error_.reset();
    inputs_.reset();
    kept_.clear();
    ofBaseline_ = {};
    profiled_ = nullptr;
    const bool hadProfile = shown_.profile != nullptr;
    shown_ = {};
    if (hadProfile) emit changed();
}

void LiveProfile::run() {
    if (lease_) return;
    recall();
    wanted_ = true;
    error_.reset();
    refresh();
}

void LiveProfile::stop() {
    wanted_ = false;
    lease_ = nullptr;
    emit stateChanged();
}

void LiveProfile::startIfReady() {
    if (!wanted_ || !plan_.isSettled() || !machine_.gpu()) return;
    if (machine_.usableGpu() == nullptr) {
        error_ = machine_.gpu()->error();
        stop();
        return;
    }
    if (!machine_.isGpuAvailableFor(GpuUse::profile)) return;

    wanted_ = false;
    const auto planned = plan_.plan();
    const std::optional<TimingPlan> plan = planned.value_or(std::nullopt);
    if (!planned) error_ = planned.error();
    if (plan) start(*plan);
    emit stateChanged();
    if (planned && !plan) emit launchNeeded();
}

void LiveProfile::start(const TimingPlan& plan) {
    std::optional<KernelToTime> baseline = plan.second;
    if (baseline) {
        const bool isProfiled = ofBaseline_.report && ofBaseline_.profile->gpu == *machine_.usableGpu() &&
                                ofBaseline_.profile->launch_hash == launch_hash_of(*baseline);
        const bool isTheLiveKernel =
            baseline->spec == plan.first.spec && baseline->build->has_the_code_of(*plan.first.build);
        if (isProfiled || isTheLiveKernel) baseline.reset();
    }

    lease_ = machine_.leaseGpu(GpuUse::profile, [this] { stop(); });
    lease_->submit(
        [live = plan.first, baseline, name = source_.name().toStdString(), path = lastRunsPath()](
            RunnerClient& runner, const std::stop_token& stop) {
            auto taken = takeProfiles(runner, live, baseline, stop);
            // A failure to store them only means that the next start has to profile again.
            if (taken && !path.empty()) storeLastProfiles(path, name, taken->runs);
            return taken;
        },
        [this](Result<TakenProfiles> taken) {
            if (taken) {
                for (ProfileRun& each : taken->runs) {
                    keep({std::make_shared<const Profile>(std::move(each.profile)),
                          std::make_shared<const std::string>(std::move(each.report))});
                }
                showsHeat_ = true;
            }
            error_ = taken ? taken->baselineError : taken.error();
            lease_ = nullptr;
            refresh();
        });
}

void LiveProfile::keep(Kept added) {
    // The number of profiles is limited, because each one's report can take megabytes.
    constexpr std::size_t most = 64;
    std::erase_if(kept_, [&added](const Kept& older) { return older.profile->is_replaced_by(*added.profile); });
    if (kept_.size() >= most) kept_.erase(kept_.begin());
    kept_.push_back(std::move(added));
}

fs::path LiveProfile::lastRunsPath() const {
    if (source_.isUntitled()) return {};
    return data_folder() / "profiles" / (hash_of(source_.snapshot().path.string()) + std::string(results_suffix));
}

void LiveProfile::recall() {
    if (recalled_) return;
    recalled_ = true;

    const fs::path beside = profiles_path_for(source_.snapshot().path);
    const QString builtIn = ":/examples/" + pathText(beside.filename());
    std::string example;
    std::vector<fs::path> files;
    if (!source_.isUntitled()) {
        files = {beside, lastRunsPath()};
    } else if (QFile::exists(builtIn)) {
        example = resourceBytes(builtIn).toStdString();
    }

    // Each file has a result of its own, so that one that cannot be read does not hide the profiles of the others.
    using Files = std::vector<Result<std::vector<Profile>>>;
    loadLane_.submit(
        [example, files](const std::stop_token& /*stop*/) -> Result<Files> {
            Files loaded;
            if (!example.empty()) loaded.push_back(parse_profiles(example, "the example"));
            for (const fs::path& file : files) {
                if (is_file(file)) loaded.push_back(load_profiles(file));
            }
            return loaded;
        },
        [this](const Result<Files>& loaded) {
            if (!loaded) error_ = loaded.error();
            // Profiles that were taken meanwhile are newer than the stored ones, so they are added after them.
            const std::vector<Kept> newer = std::move(kept_);
            kept_.clear();
            for (const auto& profiles : loaded.value_or(Files{})) {
                if (!profiles) {
                    error_ = profiles.error();
                    continue;
                }
                for (const Profile& each : *profiles) keep({std::make_shared<const Profile>(each)});
            }
            for (const Kept& each : newer) keep(each);
            refresh();
        });
}

Result<> LiveProfile::addResults(const fs::path& path) {
    WB_TRY(profiles, load_profiles(path));
    if (profiles.empty()) return fail(ErrorKind::bad_input, "{} does not contain a profile", path.string());
    for (Profile& each : profiles) keep({std::make_shared<const Profile>(std::move(each))});
    error_.reset();
    refresh();
    return {};
}

Result<> LiveProfile::saveResults(const fs::path& path) const {
    std::vector<Profile> profiles;
    for (const Kept* each : {&ofBaseline_, &shown_}) {
        if (each->profile) profiles.push_back(*each->profile);
    }
    return add_profiles(path, source_.name().toStdString(), profiles);
}

/// If the chosen function is a device function, this returns the kernel that it was profiled in.
const Function* LiveProfile::chosenKernel() const {
    const Function* chosen = kernel_.function();
    if (chosen == nullptr || !inspections_.current()) return nullptr;

    const auto& kernels = inspections_.current()->build->kernels;
    const auto holder = std::ranges::find(kernels, chosen->inside, &Function::name);
    if (holder != kernels.end()) return &*holder;
    const bool wasCalled = kernel_.kernel() == nullptr && profiled_ && profiled_->profile->code.contains(chosen->name);
    return find_counterpart(kernels, wasCalled ? profiled_->kernel : *chosen);
}

void LiveProfile::refresh() {
    if (wanted_) soon_.start();
    if (!kept_.empty() && inspections_.current()) {
        Inputs next{.inspection = inspections_.current(), .baseline = plan_.baselineKernel(), .kept = kept_};
        if (const Function* kernel = chosenKernel()) next.kernel = *kernel;
        if (const auto plan = plan_.plan().value_or(std::nullopt)) {
            next.launchHash = launch_hash_of(plan->first);
            if (plan->second) next.baselineLaunchHash = launch_hash_of(*plan->second);
        }
        if (inputs_ != next) match(next);
    }
    emit stateChanged();
}

void LiveProfile::match(const Inputs& inputs) {
    struct Found {
        Kept live{};
        Kept baseline{};
        std::shared_ptr<const ProfiledKernel> profiled{};
    };
    const auto find = [inputs](const std::stop_token& /*stop*/) -> Result<Found> {
        Found found;
        if (inputs.kernel.name.empty()) return found;

        found.live = bestFor(inputs.kept, *inputs.inspection->build, inputs.kernel, inputs.launchHash);
        if (const auto& baseline = inputs.baseline) {
            const Kept best = bestFor(inputs.kept, *baseline->build, baseline->kernel, inputs.baselineLaunchHash);
            // A profile of another launch is not used, because the launch's effect would pass for one of the build.
            if (best.profile && best.profile->launch_hash == inputs.baselineLaunchHash) found.baseline = best;
        }
        if (found.live.profile)
            found.profiled =
                std::make_shared<const ProfiledKernel>(inputs.inspection, found.live.profile, inputs.kernel);
        return found;
    };

    inputs_ = inputs;
    matchLane_.submit(find, [this, name = inputs.kernel.short_name](const Result<Found>& result) {
        if (!result) error_ = result.error();
        const Found found = result.value_or(Found{});
        ofBaseline_ = found.baseline;
        hasTheCode_ = found.profiled != nullptr;
        if (hasTheCode_) {
            profiled_ = found.profiled;
            shown_ = found.live;
        } else if (!profiled_ || profiled_->kernel.short_name != name) {
            // After an edit the old profile stays, marked as stale. Another kernel shows its newest, of whatever code.
            profiled_ = nullptr;
            shown_ = {};
            for (const Kept& each : kept_) {
                if (source_name(each.profile->short_name) == name) shown_ = each;
            }
        }
        emit changed();
        emit stateChanged();
    });
}

QString LiveProfile::whyStale() const {
    if (!shown_.profile) return {};
    if (!profiled_) return tr("another build was profiled");
    if (!hasTheCode_ || builds_.isStale()) return tr("the code has changed");

    const bool hasLaunch = inputs_ && !inputs_->launchHash.empty();
    if (hasLaunch && inputs_->launchHash != shown_.profile->launch_hash) return tr("the launch has changed");
    return {};
}

std::pair<std::shared_ptr<const Profile>, std::shared_ptr<const Profile>> LiveProfile::sides() const {
    const auto& baseline = plan_.baselineKernel();
    if (!baseline || !ofBaseline_.profile || !shown_.profile) return {};
    if (!whyStale().isEmpty() || ofBaseline_ == shown_) return {};
    if (baseline->side == Side::a) return {ofBaseline_.profile, shown_.profile};
    return {shown_.profile, ofBaseline_.profile};
}

void LiveProfile::setShowsHeat(bool on) {
    if (showsHeat_ == on) return;
    showsHeat_ = on;
    emit changed();
}

std::shared_ptr<const Heat> LiveProfile::heat() const {
    if (!showsHeat_ || !profiled_ || profiled_->heat() == nullptr) return nullptr;
    return {profiled_, profiled_->heat()};
}

}  // namespace warpbench::gui
