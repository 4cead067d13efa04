#include "live/live_timing.hpp"

#include "launch/data_file.hpp"
#include "parse/pairing.hpp"

namespace warpbench::gui {

LiveTiming::LiveTiming(const SourceFile& source, Machine& machine, const LiveBuild& builds, const LiveKernel& kernel,
                       const LivePlan& plan)
    : source_(source), machine_(machine), builds_(builds), kernel_(kernel), plan_(plan) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &LiveTiming::startIfReady);
    connect(&source, &SourceFile::opened, this, &LiveTiming::reset);
    connect(&plan, &LivePlan::becameDue, this, &LiveTiming::runIfAutomatic);
    connect(&plan, &LivePlan::changed, this, &LiveTiming::startSoon);
    connect(&machine, &Machine::gpuChanged, this, &LiveTiming::runIfAutomatic);
    connect(&machine, &Machine::gpuProgressChanged, this, &LiveTiming::changed);
    connect(&machine, &Machine::gpuReleased, this, [this] {
        if (wanted_ != Wanted::no) soon_.start();
    });
}

/// Automatic runs end when another file is opened, because the user has not asked for that file's kernels to run.
void LiveTiming::reset() {
    afterEveryBuild_ = false;
    last_.reset();
    previous_.reset();
    error_.reset();
    stop();
}

void LiveTiming::run() {
    wanted_ = Wanted::byTheUser;
    startSoon();
}

void LiveTiming::runAndSaveOutputs(const fs::path& folder) {
    outputFolder_ = folder;
    run();
}

void LiveTiming::stop() {
    wanted_ = Wanted::no;
    outputFolder_.clear();
    lease_ = nullptr;
    emit changed();
}

void LiveTiming::setCache(CacheState cache) {
    cache_ = cache;
    runIfAutomatic();
}

void LiveTiming::setRunsAfterEveryBuild(bool on) {
    afterEveryBuild_ = on;
    runIfAutomatic();
}

void LiveTiming::runIfAutomatic() {
    error_.reset();
    if (afterEveryBuild_ && wanted_ == Wanted::no) wanted_ = Wanted::automatically;
    startSoon();
}

/// The start waits for the event loop, because the same signal may still make the baseline change.
void LiveTiming::startSoon() {
    if (wanted_ != Wanted::no) soon_.start();
    emit changed();
}

void LiveTiming::startIfReady() {
    if (wanted_ == Wanted::no || !plan_.hasItsKernels() || !machine_.gpu()) return;
    const bool hasGpu = machine_.usableGpu() != nullptr;
    if (hasGpu && !lease_ && !machine_.isGpuAvailableFor(GpuUse::timing)) return;

    const bool isAsked = wanted_ == Wanted::byTheUser;
    wanted_ = Wanted::no;
    const auto planned = plan_.plan();
    error_ = errorOf(planned);
    const std::optional<TimingPlan> plan = planned.value_or(std::nullopt);
    // A guessed launch runs only when the user asks.
    if (hasGpu && plan && (isAsked || !plan->first.spec.is_guess)) start(runOf(*plan));
    outputFolder_.clear();
    emit changed();
    if (hasGpu && isAsked && !plan && !error_) emit launchNeeded();
}

TimingRun LiveTiming::runOf(const TimingPlan& plan) const {
    TimingRun run{.plan = plan, .kernel = *kernel_.kernel(), .cache = cache_, .gpu = machine_.gpuChoice()};
    if (plan_.baselineKernel()) run.baselineSide = plan_.baselineKernel()->side;
    return run;
}

void LiveTiming::start(const TimingRun& run) {
    if (!lease_) {
        lease_ = machine_.leaseGpu(GpuUse::timing, [this] {
            lease_ = nullptr;
            emit changed();
        });
    }
    OutputPlace outputs{outputFolder_, source_.project().launches};
    if (run.plan.second) outputs.launches.push_back(run.plan.second->spec);

    const auto work = [this, run, outputs](RunnerClient& runner, const std::stop_token& stop) {
        const auto onEarly = [&](const TimingOutcome& early) {
            QMetaObject::invokeMethod(this, [this, run, early, stop] {
                if (lease_ && !stop.stop_requested()) receive(run, early);
            });
        };
        return carryOut(run, outputs, runner, onEarly, stop);
    };
    lease_->submit(work, [this, run, number = ++runsStarted_](Result<TimingOutcome> outcome) {
        // A newer run may be waiting behind this one.
        if (number == runsStarted_) lease_ = nullptr;
        if (outcome) {
            receive(run, std::move(*outcome));
            return;
        }
        if (isChosen(run.kernel)) error_ = outcome.error();
        emit changed();
    });
}

void LiveTiming::receive(const TimingRun& run, TimingOutcome outcome) {
    error_.reset();
    if (last_ && last_->outcome->timing.is_final) previous_ = std::move(last_);
    last_ = {std::make_shared<const TimingOutcome>(std::move(outcome)), run};
    emit changed();
}

bool LiveTiming::isChosen(const Function& kernel) const {
    const Function* chosen = kernel_.function();
    return chosen != nullptr && find_counterpart(builds_.shown()->kernels, kernel) == chosen;
}

std::shared_ptr<const TimingOutcome> LiveTiming::outcome() const {
    return last_ && isChosen(last_->run.kernel) ? last_->outcome : nullptr;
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
    if (now == nullptr || !previous_ || !isChosen(previous_->run.kernel)) return nullptr;
    if (previous_->outcome->timing.is_wrong()) return nullptr;

    const Measurement& before = roundOf(*previous_).sides[previous_->outcome->liveSide];
    const bool isSameLaunch = before.launch_name == now->launch_name && before.parameters == now->parameters &&
                              before.launch.buffers == now->launch.buffers;
    const bool isSameSetting = before.cache == now->cache && before.gpu == now->gpu;
    return isSameLaunch && isSameSetting && before.summary.median > 0 ? &before : nullptr;
}

bool LiveTiming::isOutOfDate() const {
    const Measurement* measured = measurement();
    if (measured == nullptr) return false;

    const bool wasCutShort = !last_->outcome->timing.is_final && !lease_;
    if (error_ || wasCutShort || builds_.isStale()) return true;
    const std::optional<TimingPlan> plan = plan_.plan().value_or(std::nullopt);
    if (!plan || runOf(*plan) != last_->run) return true;
    return !data_files_are_unchanged(measured->launch);
}

}  // namespace warpbench::gui
