#include "live/live_build.hpp"

#include "inspect/edited_builds.hpp"
#include "jobs/freed_elsewhere.hpp"
#include "support/capacity.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace warpbench::gui {
namespace {

void waitUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

LiveBuild::LiveBuild(const SourceFile& source, const ConfigChoice& config, const Machine& machine)
    : source_(source), config_(config), machine_(machine) {
    pause_.setSingleShot(true);
    pause_.setTimerType(Qt::PreciseTimer);
    connect(&pause_, &QTimer::timeout, this, [this] { start(CacheUse::use); });
    otherToolkitsPause_.setSingleShot(true);
    connect(&otherToolkitsPause_, &QTimer::timeout, this, &LiveBuild::tryOtherToolkits);
    connect(&source, &SourceFile::leaving, this, &LiveBuild::leave);
    connect(&source, &SourceFile::opened, this, &LiveBuild::reset);
    connect(&source, &SourceFile::snapshotChanged, this, &LiveBuild::schedule);
    connect(&config, &ConfigChoice::changed, this, &LiveBuild::schedule);
    connect(&headers_, &FileWatch::changed, this, &LiveBuild::schedule);
    connect(&footprint_, &FileWatch::changed, this, &LiveBuild::checkFootprint);
    connect(&config, &ConfigChoice::defaultsChanged, this, [this] {
        compileLane_.cancel();
        forgetsShown_ = true;
    });
}

void LiveBuild::leave() {
    if (shown() && source_.snapshot().traits().is_source)
        leftSources_[source_.snapshot().path] = {shown_, rested_, beforeRested_};
}

void LiveBuild::reset() {
    compileLane_.cancel();
    prepareLane_.cancel();
    letGoElsewhere(parkedTools_);
    shown_ = {};
    std::erase_if(leftSources_, [this](const auto& entry) { return !source_.tabOf(entry.first); });
    const auto left = leftSources_.find(source_.snapshot().path);
    rested_ = left != leftSources_.end() ? left->second.rested : Made{};
    beforeRested_ = left != leftSources_.end() ? left->second.beforeRested : nullptr;
    latest_ = nullptr;
    error_.reset();
    notes_.clear();
    workingToolkit_.reset();
    headers_.watch({});
    footprint_.watch({});
    pending_ = true;
    emit shownChanged();
    schedule();
    emit finished();
}

void LiveBuild::schedule() {
    stopTryingOtherToolkits();
    pending_ = true;
    // Further keys do not put the build off, or steady typing would never be built. A file's first build has no pause.
    const bool isFirst = !latest_ && !error_;
    if (!pause_.isActive()) pause_.start(isFirst ? std::chrono::milliseconds(0) : typingPause);
    emit stateChanged();
}

void LiveBuild::rebuild() {
    compileLane_.cancel();
    start(CacheUse::bypass);
}

void LiveBuild::start(CacheUse cacheUse) {
    // When the search for toolkits and flags ends, the config changes, and that calls this function again.
    if (!config_.context().isReady()) return;
    pending_ = false;
    prepareLane_.cancel();
    stopTryingOtherToolkits();
    if (!machine_.settings().fast_compile) {
        letGoElsewhere(parkedTools_);
    } else if (!parkedTools_) {
        parkedTools_ = make_parked_tools();
    }

    CompileOptions options;
    if (cacheUse == CacheUse::bypass) {
        options.cache.reset();
    } else if (source_.snapshot().traits().is_source) {
        options.parked_tools = parkedTools_;
    }
    // On two cores, an older build and this one would leave no core for the provisional build. So this one waits a
    // moment, to give the provisional build a head start.
    static const bool hasFewCores = usable_cores() <= 2;
    const bool startsLate = options.parked_tools && compileLane_.isBusy() && hasFewCores;
    compileLane_.submit(
        [input = config_.input(), choices = config_.choices(), setup = machine_.setup(), options,
         startsLate](const std::stop_token& stop) -> Result<Made> {
            if (startsLate) waitUnlessStopped(typingPause, stop);
            WB_CHECK(choices);
            WB_TRY(request, resolve(input, *choices, setup, stop));
            WB_TRY(made, make_build(request, options, "", stop));
            auto ptx = freedElsewhere(ptx_program(made.build));
            giveBackMemoryAfter(made.build.cubin.size());
            std::string codeHash = made.build.ok() ? hash_of_code(made.build) : "";
            return Made{std::make_shared<const Request>(std::move(request)), std::move(made.toolkit),
                        std::make_shared<const Build>(std::move(made.build)), std::move(ptx), std::move(codeHash)};
        },
        [this, number = ++lastStarted_](const Result<Made>& result) {
            lastEnded_ = number;
            publish(result);
        });
    if (options.parked_tools) emit startedOnFastPath();
    emit stateChanged();
}

void LiveBuild::publish(const Result<Made>& result) {
    const bool watchesTheSame = result && latest_ && result->build->watched_paths == latest_->watched_paths;
    error_ = errorOf(result);
    latest_ = result ? result->build : nullptr;
    notes_ = config_.notes();
    workingToolkit_.reset();
    // Other toolkits are not tried after errors that any toolkit would meet, such as a limit or an untrusted project.
    const bool mayBeTheToolkit = error_ ? error_->kind == ErrorKind::bad_input : hasFailed();
    if (mayBeTheToolkit && !isBuilding()) otherToolkitsPause_.start(pauseBeforeOtherToolkits);
    if (latest_) {
        headers_.watch(latest_->user_headers);
        if (!watchesTheSame) footprint_.watch(latest_->watched_paths);
        // A path that was not watched yet may have changed since the compiler looked at it.
        if (!watchesTheSame || footprintInDoubt_) checkFootprint();
        if (latest_->ok()) show(*result);
        if (latest_->from_cache && !isBuilding()) prepareForEdits();
    }
    // A source that was left with an error in it gets its last good build back.
    if (const auto left = leftSources_.find(source_.snapshot().path); !shown() && left != leftSources_.end())
        show(left->second.shown);
    emit stateChanged();
    emit finished();
}

/// Builds again only if the footprint is no longer current. Most changes in a watched folder have nothing to do with
/// the build, and the build itself may cause some.
void LiveBuild::checkFootprint() {
    footprintInDoubt_ = isBuilding();
    if (!footprintInDoubt_ && latest_ && latest_->footprint && !headers_are_unchanged(*latest_)) schedule();
}

const std::shared_ptr<const Build>& LiveBuild::previous() const {
    return shown_.codeHash == rested_.codeHash ? beforeRested_ : rested_.build;
}

void LiveBuild::show(const Made& made) {
    if (forgetsShown_) {
        rested_ = {};
        beforeRested_ = nullptr;
    }
    forgetsShown_ = false;
    shown_ = made;
    if (!isBuilding()) {
        if (made.codeHash != rested_.codeHash) beforeRested_ = rested_.build;
        rested_ = {.build = made.build, .codeHash = made.codeHash};
    }
    emit shownChanged();
}

/// A build from the cache has parked no tools, so without this the first edit would be a slow one.
void LiveBuild::prepareForEdits() {
    if (!parkedTools_) return;
    prepareLane_.submit(
        [toolkit = toolkit(), build = latest_, tools = parkedTools_](const std::stop_token& stop) -> Result<> {
            prepare_for_edits(toolkit, *build, {.parked_tools = tools}, stop);
            return {};
        },
        // A failure only sends the next edit down the plain path.
        [](const Result<>& /*prepared*/) {});
}

void LiveBuild::tryOtherToolkits() {
    otherToolkitsLane_.submit(
        [input = config_.input(), choices = config_.choices(),
         setup = machine_.setup()](const std::stop_token& stop) -> Result<std::optional<WorkingToolkit>> {
            WB_CHECK(choices);
            WB_TRY(request, resolve(input, *choices, setup, stop));
            return find_working_toolkit(request, {}, "", stop);
        },
        [this](const Result<std::optional<WorkingToolkit>>& found) {
            if (!found || !*found) return;
            workingToolkit_ = *found;
            emit workingToolkitChanged();
        });
}

void LiveBuild::stopTryingOtherToolkits() {
    otherToolkitsPause_.stop();
    otherToolkitsLane_.cancel();
}

std::vector<Diagnostic> LiveBuild::diagnostics() const {
    std::vector<Diagnostic> all;
    if (latest_) all = latest_->diagnostics;
    if (error_) all.push_back({Severity::error, error_->message});
    all.insert(all.end(), notes_.begin(), notes_.end());
    return all;
}

}  // namespace warpbench::gui
