#include "document/live_profile.hpp"

#include "experiment/profiling.hpp"
#include "project/results_file.hpp"
#include "project/stored_profiles.hpp"
#include "support/hash.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

using Kept = LiveProfile::Kept;

/// The newest of that code, and of that launch too if there is one.
Kept bestFor(std::span<const Kept> kept, const Build& build, const Function& kernel, const std::string& launchHash) {
    const std::string codeHash = code_hash_of(build, kernel);
    Kept best;
    for (const Kept& each : kept) {
        if (each.profile->short_name != kernel.short_name || each.profile->code_hash != codeHash) continue;
        if (each.profile->launch_hash == launchHash || !best.profile || best.profile->launch_hash != launchHash)
            best = each;
    }
    return best;
}

/// For the next start. A file that cannot be read, as a later release's, is left alone.
Result<> remember(const fs::path& path, const std::string& source, std::span<const Profiled> taken) {
    constexpr std::size_t most = 12;
    WB_TRY(profiles, is_file(path) ? load_profiles(path) : std::vector<Profile>{});
    std::ranges::transform(taken, std::back_inserter(profiles), &Profiled::profile);
    WB_TRY(text, with_profiles("", path, source, std::span(profiles).last(std::min(most, profiles.size()))));
    WB_CHECK(make_folder(path.parent_path()));
    return write_file(path, text, Durability::disposable);
}

}  // namespace

LiveProfile::LiveProfile(const SourceFile& source, const LiveBuild& builds, LiveTiming& timing, Machine& machine)
    : source_(source), builds_(builds), timing_(timing), machine_(machine) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &LiveProfile::startIfReady);
    connect(&source, &SourceFile::opened, this, &LiveProfile::reset);
    connect(&builds, &LiveBuild::sassChanged, this, &LiveProfile::refresh);
    // That is also after every build, and when the kernel, the launch or the baseline changes.
    connect(&timing, &LiveTiming::changed, this, &LiveProfile::refresh);
    connect(&builds, &LiveBuild::shownChanged, this, [this] { error_.reset(); });
    connect(&timing, &LiveTiming::aboutToBeHeld, this, [this] {
        if (running_) stop();
    });
    connect(&machine, &Machine::gpuProgressChanged, this, &LiveProfile::stateChanged);
    connect(&machine, &Machine::gpuChanged, this, [this] {
        // The search for another GPU has ended the job.
        if (running_ && !machine_.gpu()) finish();
        emit stateChanged();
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
    rival_ = {};
    reading_ = nullptr;
    if (std::exchange(shown_, {}).profile) emit changed();
}

void LiveProfile::run() {
    if (running_) return;
    recall();
    wanted_ = true;
    error_.reset();
    refresh();
}

void LiveProfile::stop() {
    if (running_) machine_.stopUsingGpu();
    wanted_ = false;
    finish();
}

void LiveProfile::finish() {
    if (std::exchange(running_, false)) timing_.setHeld(false);
    emit stateChanged();
}

void LiveProfile::startIfReady() {
    if (!wanted_ || builds_.isBuilding() || !timing_.isReady() || !machine_.gpu()) return;
    wanted_ = false;
    const auto planned = *machine_.gpu() ? timing_.plan() : fail(machine_.gpu()->error());
    if (!planned) error_ = planned.error();
    if (planned && *planned) start(**planned);
    emit stateChanged();
    if (planned && !*planned) emit timing_.launchNeeded();
}

void LiveProfile::start(const TimingPlan& plan) {
    struct Outcome {
        std::vector<Profiled> taken;
        Result<> rest;
    };
    const bool hasRival = plan.baseline && rival_.report && rival_.profile->gpu == machine_.gpu()->value() &&
                          rival_.profile->launch_hash == launch_hash_of(*plan.baseline);
    timing_.setHeld(true);
    running_ = true;
    machine_.useGpu(
        [live = plan.live, baseline = hasRival ? std::nullopt : plan.baseline, name = source_.name().toStdString(),
         path = lastRunsPath()](RunnerClient& runner, const std::stop_token& stop) {
            Outcome outcome;
            const auto take = [&](const Entrant& entrant) {
                return run_profile(runner, entrant, {}, usual_profile_limit, stop).map([&outcome](Profiled profiled) {
                    outcome.taken.insert(outcome.taken.begin(), std::move(profiled));
                });
            };
            outcome.rest = take(live);
            if (outcome.rest && baseline &&
                !(baseline->spec == live.spec && baseline->build->has_the_code_of(*live.build)))
                outcome.rest = about("the baseline", take(*baseline));
            if (!path.empty() && !outcome.taken.empty()) remember(path, name, outcome.taken);
            return outcome;
        },
        [this](Outcome outcome) {
            for (Profiled& each : outcome.taken) {
                keep({std::make_shared<const Profile>(std::move(each.profile)),
                      std::make_shared<const std::string>(std::move(each.report))});
            }
            if (!outcome.rest) error_ = outcome.rest.error();
            showsHeat_ = showsHeat_ || !outcome.taken.empty();
            finish();
        });
}

void LiveProfile::keep(Kept added) {
    // Reports can take megabytes.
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
    if (std::exchange(recalled_, true)) return;
    const fs::path beside = profiles_path_for(source_.snapshot().path);
    const QString builtIn = ":/examples/" + pathText(beside.filename());
    loadLane_.submit(
        [example = source_.isUntitled() && QFile::exists(builtIn) ? resourceBytes(builtIn) : QByteArray(),
         files =
             std::array{source_.isUntitled() ? fs::path() : beside, lastRunsPath()}](const std::stop_token& /*stop*/) {
            std::vector<Result<std::vector<Profile>>> loaded;
            if (!example.isEmpty()) loaded.push_back(parse_profiles(example.toStdString(), "the example"));
            for (const fs::path& file : files) {
                if (is_file(file)) loaded.push_back(load_profiles(file));
            }
            return loaded;
        },
        [this](const std::vector<Result<std::vector<Profile>>>& loaded) {
            const auto newer = std::exchange(kept_, {});
            for (const auto& profiles : loaded) {
                if (!profiles) error_ = profiles.error();
                for (const Profile& each : profiles.value_or(std::vector<Profile>{}))
                    keep({std::make_shared<const Profile>(each)});
            }
            for (const Kept& each : newer) keep(each);
            refresh();
        });
}

Result<> LiveProfile::addResults(const fs::path& path) {
    WB_TRY(profiles, load_profiles(path));
    if (profiles.empty()) return fail(ErrorKind::bad_input, "{} holds no profile", path.string());
    for (Profile& each : profiles) keep({std::make_shared<const Profile>(std::move(each))});
    error_.reset();
    refresh();
    return {};
}

Result<> LiveProfile::saveResults(const fs::path& path) const {
    std::vector<Profile> profiles;
    for (const Kept* each : {&rival_, &shown_}) {
        if (each->profile) profiles.push_back(*each->profile);
    }
    return add_profiles(path, source_.name().toStdString(), profiles);
}

/// A device function stands for the kernel that it was profiled in.
const Function* LiveProfile::chosenKernel() const {
    const Function* chosen = builds_.function();
    if (chosen == nullptr || !builds_.inspection()) return nullptr;
    const auto& kernels = builds_.inspection()->build->kernels;
    const auto holder = std::ranges::find(kernels, chosen->inside, &Function::name);
    if (holder != kernels.end()) return &*holder;
    const bool isCalled =
        reading_ && !builds_.shown()->is_kernel(*chosen) && reading_->profile->code.contains(chosen->name);
    return find_counterpart(kernels, isCalled ? reading_->kernel : *chosen);
}

void LiveProfile::refresh() {
    if (wanted_) soon_.start();
    if (!kept_.empty() && builds_.inspection()) {
        Inputs next{.inspection = builds_.inspection(), .rival = timing_.rival(), .kept = kept_};
        if (const Function* kernel = chosenKernel()) next.kernel = *kernel;
        if (const auto plan = timing_.plan().value_or(std::nullopt)) {
            next.launchHash = launch_hash_of(plan->live);
            if (plan->baseline) next.rivalLaunchHash = launch_hash_of(*plan->baseline);
        }
        if (inputs_ != next) match(next);
    }
    emit stateChanged();
}

void LiveProfile::match(const Inputs& inputs) {
    struct Found {
        Kept live{};
        Kept rival{};
        std::shared_ptr<const ProfileReading> reading{};
    };
    inputs_ = inputs;
    matchLane_.submit(
        [inputs](const std::stop_token& /*stop*/) {
            Found found;
            if (inputs.kernel.name.empty()) return found;
            found.live = bestFor(inputs.kept, *inputs.inspection->build, inputs.kernel, inputs.launchHash);
            if (const auto& rival = inputs.rival) {
                const Kept best = bestFor(inputs.kept, *rival->build, rival->kernel, inputs.rivalLaunchHash);
                // What another launch did is no difference between the builds.
                if (best.profile && best.profile->launch_hash == inputs.rivalLaunchHash) found.rival = best;
            }
            if (found.live.profile)
                found.reading =
                    std::make_shared<const ProfileReading>(inputs.inspection, found.live.profile, inputs.kernel);
            return found;
        },
        [this, name = inputs.kernel.short_name](const Found& found) {
            rival_ = found.rival;
            hasTheCode_ = found.reading != nullptr;
            if (hasTheCode_ || !reading_ || reading_->kernel.short_name != name) {
                reading_ = found.reading;
                shown_ = found.live;
                for (const Kept& each : kept_) {
                    if (!hasTheCode_ && each.profile->short_name == name) shown_ = each;
                }
            }
            emit changed();
            emit stateChanged();
        });
}

QString LiveProfile::whyStale() const {
    if (!shown_.profile) return {};
    if (!reading_) return tr("it is of another build");
    if (!hasTheCode_ || builds_.isStale()) return tr("the code has changed since");
    const bool hasOtherLaunch =
        inputs_ && !inputs_->launchHash.empty() && inputs_->launchHash != shown_.profile->launch_hash;
    return hasOtherLaunch ? tr("the launch has changed since") : QString();
}

std::pair<std::shared_ptr<const Profile>, std::shared_ptr<const Profile>> LiveProfile::sides() const {
    const auto& rival = timing_.rival();
    if (!rival || !rival_.profile || !shown_.profile || !whyStale().isEmpty() || rival_ == shown_) return {};
    return rival->isSideA ? std::pair(rival_.profile, shown_.profile) : std::pair(shown_.profile, rival_.profile);
}

void LiveProfile::setShowsHeat(bool on) {
    if (std::exchange(showsHeat_, on) != on) emit changed();
}

std::shared_ptr<const Heat> LiveProfile::heat() const {
    if (!showsHeat_ || !reading_ || reading_->heat() == nullptr) return nullptr;
    return {reading_, reading_->heat()};
}

}  // namespace warpbench::gui
