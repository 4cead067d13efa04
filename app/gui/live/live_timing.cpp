#include "document/live_timing.hpp"

#include "launch/data_file.hpp"
#include "widgets/strings.hpp"

#include <algorithm>

namespace warpbench::gui {

LiveTiming::LiveTiming(const SourceFile& source, const LiveBuild& builds, Machine& machine)
    : source_(source), builds_(builds), machine_(machine) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &LiveTiming::startIfReady);
    connect(&source, &SourceFile::opened, this, &LiveTiming::reset);
    connect(&source, &SourceFile::projectChanged, this, &LiveTiming::launchChanged);
    connect(this, &LiveTiming::launchChanged, this, &LiveTiming::changed);
    connect(&builds, &LiveBuild::shownChanged, this, &LiveTiming::runIfAutomatic);
    connect(&builds, &LiveBuild::finished, this, &LiveTiming::startSoon);
    connect(&machine, &Machine::gpuProgressChanged, this, &LiveTiming::changed);
    connect(&machine, &Machine::gpuChanged, this, [this] {
        // The search for another GPU has ended any run.
        if (!machine_.gpu()) running_ = false;
        runIfAutomatic();
    });
}

/// Another file has not been asked to run, whatever was asked of this one.
void LiveTiming::reset() {
    afterEveryBuild_ = false;
    launchName_.clear();
    parameters_.clear();
    last_ = previous_ = std::nullopt;
    error_.reset();
    stop();
}

void LiveTiming::run() {
    wanted_ = asked_ = true;
    startSoon();
}

void LiveTiming::runAndSaveOutputs(const fs::path& folder) {
    outputFolder_ = folder;
    run();
}

void LiveTiming::stop() {
    if (running_) machine_.stopUsingGpu();
    wanted_ = asked_ = running_ = false;
    outputFolder_.clear();
    emit changed();
}

void LiveTiming::setRival(std::optional<Rival> rival, bool pending) {
    const bool wasPending = std::exchange(rivalIsPending_, pending);
    if (pending) return;
    if (rival != rival_) {
        rival_ = std::move(rival);
        runIfAutomatic();
    } else if (wasPending) {
        startSoon();
    }
}

void LiveTiming::setHeld(bool held) {
    if (held) {
        emit aboutToBeHeld();
        stop();
    }
    held_ = held;
    startSoon();
}

void LiveTiming::runIfAutomatic() {
    error_.reset();
    wanted_ = wanted_ || afterEveryBuild_;
    startSoon();
}

/// Once the others who hear of the same event have had their turn: the baseline may be about to follow it.
void LiveTiming::startSoon() {
    if (wanted_) soon_.start();
    emit changed();
}

void LiveTiming::startIfReady() {
    if (!wanted_ || builds_.isBuilding() || !isReady() || !machine_.gpu()) return;
    wanted_ = false;
    const bool asked = std::exchange(asked_, false);
    const auto planned = plan();
    error_ = planned ? std::nullopt : std::optional(planned.error());
    if (planned && *planned && *machine_.gpu() && (asked || !(*planned)->live.spec.is_guess)) start(**planned);
    outputFolder_.clear();
    emit changed();
    if (asked && planned && !*planned && *machine_.gpu()) emit launchNeeded();
}

void LiveTiming::start(const TimingPlan& plan) {
    running_ = true;
    const quint64 number = ++started_;
    machine_.useGpu(
        [this, plan, outputs = OutputPlace{outputFolder_, source_.project().launches}](RunnerClient& runner,
                                                                                       const std::stop_token& stop) {
            const auto onEarly = [&](const TimingOutcome& early) {
                QMetaObject::invokeMethod(this, [this, plan, early, stop] {
                    if (running_ && !stop.stop_requested()) receive(plan, early);
                });
            };
            return carryOut(plan, outputs, runner, onEarly, stop);
        },
        [this, number, plan](Result<TimingOutcome> outcome) {
            running_ = number != started_;
            if (outcome) {
                receive(plan, std::move(*outcome));
                return;
            }
            if (isChosen(plan.kernel)) error_ = outcome.error();
            emit changed();
        });
}

void LiveTiming::receive(const TimingPlan& plan, TimingOutcome outcome) {
    error_.reset();
    if (last_ && last_->outcome->timing.is_final) previous_ = std::move(last_);
    last_ = {std::make_shared<const TimingOutcome>(std::move(outcome)), plan};
    emit changed();
}

Result<std::optional<TimingPlan>> LiveTiming::plan() const {
    const auto spec = launch();
    if (!spec) return std::nullopt;
    WB_TRY(parameters, resolvedParameters());
    TimingPlan plan{.live = {builds_.toolkit(), builds_.shown(), *spec, parameters},
                    .kernel = *builds_.function(),
                    .cache = cache_,
                    .gpu = machine_.gpuChoice()};
    if (rival_) {
        WB_TRY(theirs, about("the baseline", parametersFor(rival_->build.get())));
        plan.baseline = {rival_->toolkit, rival_->build,
                         launch_beside(*spec, source_.project().launches, rival_->kernel), theirs};
        plan.baselineIsSideA = rival_->isSideA;
    }
    return plan;
}

std::vector<LaunchSpec> LiveTiming::launches() const {
    const Function* function = builds_.function();
    if (function == nullptr || !builds_.shown()->is_kernel(*function)) return {};
    auto own = launches_of(source_.project().launches, *function);
    // A variant that is held against another kernel is launched as that one is.
    if (own.empty() && rival_) own = launches_of(source_.project().launches, rival_->kernel);
    for (LaunchSpec& launch : own) launch.kernel = function->name;
    return own;
}

std::optional<LaunchSpec> LiveTiming::launch() const {
    return chosenAmong(launches());
}

std::optional<LaunchSpec> LiveTiming::launchOf(const Function& kernel) const {
    return chosenAmong(launches_of(source_.project().launches, kernel));
}

std::optional<LaunchSpec> LiveTiming::chosenAmong(const std::vector<LaunchSpec>& launches) const {
    if (launches.empty()) return std::nullopt;
    const auto named = std::ranges::find(launches, launchName_, &LaunchSpec::name);
    return named != launches.end() ? *named : launches.front();
}

void LiveTiming::setLaunch(const std::string& name) {
    launchName_ = name;
    emit launchChanged();
    runIfAutomatic();
}

void LiveTiming::setCache(CacheState cache) {
    cache_ = cache;
    runIfAutomatic();
}

void LiveTiming::setParameters(const QString& text) {
    // Half a number must not be run, so this waits to be asked.
    parameters_ = text;
    emit launchChanged();
}

void LiveTiming::setRunsAfterEveryBuild(bool on) {
    afterEveryBuild_ = on;
    runIfAutomatic();
}

Result<Parameters> LiveTiming::resolvedParameters() const {
    return parametersFor(builds_.shown().get());
}

Result<Parameters> LiveTiming::parametersFor(const Build* build) const {
    return source_.project().parameters_with(splitAssignments(parameters_),
                                             build != nullptr ? build->options.macros : Defines{});
}

bool LiveTiming::isChosen(const Function& kernel) const {
    return builds_.function() != nullptr && find_counterpart(builds_.shown()->kernels, kernel) == builds_.function();
}

std::shared_ptr<const TimingOutcome> LiveTiming::outcome() const {
    return last_ && isChosen(last_->plan.kernel) ? last_->outcome : nullptr;
}

const Timing::Round& LiveTiming::roundOf(const Timed& timed) const {
    const auto& rounds = timed.outcome->timing.rounds;
    return rounds.back().sides[0].cache == cache_ ? rounds.back() : rounds.front();
}

const Timing::Round* LiveTiming::round() const {
    return outcome() ? &roundOf(*last_) : nullptr;
}

const Measurement* LiveTiming::measurement() const {
    return outcome() ? &round()->sides[last_->outcome->liveSide] : nullptr;
}

const Measurement* LiveTiming::previousMeasurement() const {
    const Measurement* now = measurement();
    if (now == nullptr || !previous_ || !isChosen(previous_->plan.kernel)) return nullptr;
    const Measurement& before = roundOf(*previous_).sides[previous_->outcome->liveSide];
    const bool comparable = before.launch_name == now->launch_name && before.parameters == now->parameters &&
                            before.launch.buffers == now->launch.buffers && before.cache == now->cache &&
                            before.gpu == now->gpu && before.summary.median > 0 &&
                            !previous_->outcome->timing.is_wrong();
    return comparable ? &before : nullptr;
}

bool LiveTiming::isOutOfDate() const {
    const Measurement* measured = measurement();
    if (measured == nullptr) return false;
    const bool cutShort = !last_->outcome->timing.is_final && !running_;
    return error_ || cutShort || builds_.isStale() || plan().value_or(std::nullopt) != last_->plan ||
           !data_files_are_unchanged(measured->launch);
}

}  // namespace warpbench::gui
