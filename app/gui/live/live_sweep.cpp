#include "live/live_sweep.hpp"

#include "parse/kernel_lookup.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/timing/timing_words.hpp"
#include "results/fingerprints.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "support/hash.hpp"
#include "sweep/sweep.hpp"
#include "widgets/strings.hpp"

#include <QCoreApplication>

namespace warpbench::gui {
namespace {

/// Keeps a run for the next start. A failure costs only that, so it is not reported.
void storeLastSweep(const fs::path& path, const SweepResults& results) {
    const auto replaceSweep = [&results](StoredResults& stored) -> Result<> {
        stored.sweep = results;
        return {};
    };
    if (make_folder(path.parent_path())) update_results_file(path, replaceSweep, Durability::disposable);
}

}  // namespace

LiveSweep::LiveSweep(const SourceFile& source, const ConfigChoice& config, const LaunchChoice& launch, Machine& machine,
                     const LiveBuild& builds, const LiveKernel& kernel)
    : source_(source), config_(config), launch_(launch), machine_(machine), builds_(builds), kernel_(kernel) {
    batch_.setSingleShot(true);
    batch_.setInterval(100);
    connect(&batch_, &QTimer::timeout, this, &LiveSweep::publish);
    connect(&source, &SourceFile::opened, this, &LiveSweep::reset);
    connect(&source, &SourceFile::snapshotChanged, this, &LiveSweep::checkDate);
    connect(&launch, &LaunchChoice::changed, this, &LiveSweep::checkDate);
    connect(&kernel, &LiveKernel::changed, this, &LiveSweep::checkDate);
    connect(&machine, &Machine::gpuChanged, this, &LiveSweep::stateChanged);
}

void LiveSweep::reset() {
    stop();
    appliedFlags_.reset();
    const auto& saved = source_.project().sweeps;
    chooseSaved(saved.empty() ? "" : saved.front().name);
    if (!shown_ && !source_.isUntitled()) chooseLastRun();
}

void LiveSweep::chooseSaved(const std::string& name) {
    stop();
    const auto saved = source_.project().sweep(name);
    spec_ = saved ? **saved : SweepSpec{};
    const fs::path path = results_path_for(source_.snapshot().path, name);
    const QString builtIn = ":/examples/" + pathText(path.filename());
    if (source_.isUntitled() && QFile::exists(builtIn)) {
        show(parse_results(resourceBytes(builtIn).toStdString(), path));
    } else {
        show(saved && is_file(path) ? load_results(path) : SweepResults{});
    }
}

fs::path LiveSweep::lastRunPath() const {
    return data_folder() / "sweeps" / (hash_of(source_.snapshot().path.string()) + std::string(results_suffix));
}

bool LiveSweep::chooseLastRun() {
    if (!hasLastRun()) return false;
    stop();
    const auto loaded = load_results(lastRunPath());
    spec_ = loaded ? loaded->spec : SweepSpec{};
    spec_.name.clear();
    show(loaded);
    return true;
}

Result<> LiveSweep::addResults(const fs::path& path) {
    WB_TRY(more, load_results(path));
    results_.merge(more);
    recorded_ = true;
    error_.reset();
    publish();
    return {};
}

void LiveSweep::show(Result<SweepResults> loaded) {
    error_ = errorOf(loaded);
    results_ = std::move(loaded).value_or(SweepResults{});
    recorded_ = !results_.points.empty();
    publish();
}

bool LiveSweep::canTime() const {
    return machine_.usableGpu() != nullptr && !std::ranges::all_of(source_.project().launches, &LaunchSpec::is_guess);
}

void LiveSweep::setTimesPoints(bool on) {
    wantsTimes_ = on;
    emit stateChanged();
}

QString LiveSweep::whyNoTimes() const {
    const auto isTimed = [](const SweepPoint& point) { return point.time.has_value(); };
    if (!shown_ || std::ranges::any_of(shown_->results.points, isTimed)) return {};
    const auto& gpu = machine_.gpu();
    if (!gpu) return tr("There are no times, because no GPU has been found yet.");
    if (!*gpu) return tr("There are no times. %1.").arg(sentence(before(gpu->error().message, ". ")));
    if (!canTime() || !hasLaunchFor(forChosenKernel(spec_)))
        return tr("There are no times, because the kernel has no saved launch. Ctrl+Shift+F5 sets one up.");
    return wantsTimes_ ? QString() : tr("There are no times, because Time is not ticked.");
}

QString LiveSweep::baseFlags() const {
    return appliedFlags_ == config_.flags() ? flagsBefore_ : config_.flags();
}

void LiveSweep::noteAppliedFlags(const QString& flags) {
    flagsBefore_ = baseFlags();
    appliedFlags_ = flags;
}

SweepSpec LiveSweep::forChosenKernel(SweepSpec spec) const {
    const Function* kernel = kernel_.kernel();
    if (kernel == nullptr || spec.find(axis::kernel) != nullptr || !spec.launch.empty()) return spec;

    spec.axes.push_back({axis::kernel, {name_to_store(builds_.shown()->kernels, *kernel)}});
    if (const auto launch = launch_.launchOf(*kernel); launch && !launch->is_guess) spec.launch = launch->name;
    return spec;
}

/// With nothing to launch, a sweep is one of the static figures, and not one of failures.
bool LiveSweep::hasLaunchFor(const SweepSpec& spec) const {
    const SweepAxis* kernels = spec.find(axis::kernel);
    if (kernels == nullptr || kernels->values.size() > 1 || !spec.launch.empty()) return true;

    const auto withoutArguments = before(kernels->values.front(), "<");
    return std::ranges::any_of(source_.project().launches, [&](const LaunchSpec& launch) {
        return !launch.is_guess && before(launch.kernel, "<") == withoutArguments;
    });
}

Result<SweepJob> LiveSweep::job(SweepSpec spec) const {
    if (!machine_.setup()) return fail(ErrorKind::missing_toolkit, "the toolkits have not been found yet");
    WB_TRY(choices, config_.choicesWith(baseFlags()));
    WB_TRY(base, resolve(config_.input(), choices, machine_.setup()));
    spec = forChosenKernel(std::move(spec));
    const bool runs = timesPoints() && hasLaunchFor(spec);
    return SweepJob{base.with_target(config_.target()), std::move(spec), launch_.assignments(), machine_.gpuChoice(),
                    runs};
}

Result<SweepPlan> LiveSweep::plan(const SweepSpec& spec) const {
    return job(spec).and_then(plan_sweep);
}

void LiveSweep::start(const SweepSpec& spec) {
    stop();
    spec_ = spec;
    const auto made = job(spec);
    const auto planned = made.and_then(plan_sweep);
    if (!planned) {
        show(fail(planned.error()));
        return;
    }
    show(SweepResults{source_.name().toStdString(), planned->spec});
    running_ = true;
    planned_ = planned->points.size();

    const auto work = [this, job = *made, plan = *planned, empty = results_, path = lastRunPath()](
                          RunnerClient& runner, const std::stop_token& stop) -> Result<> {
        SweepResults kept = empty;
        SavePace pace;
        const auto onPoint = [&](const SweepPoint& point) {
            kept.points.push_back(point);
            pace.after_point(point, [&] { storeLastSweep(path, kept); });
            QMetaObject::invokeMethod(this, [this, point, stop] {
                if (stop.stop_requested()) return;
                results_.points.push_back(point);
                if (!batch_.isActive()) batch_.start();
            });
        };
        auto ended = run_sweep(job, plan, runner, {.describe = describe_swept}, onPoint, stop);
        kept.is_complete = ended.has_value();
        if (!kept.points.empty()) storeLastSweep(path, kept);
        return ended;
    };
    const auto done = [this](const Result<>& ended) {
        results_.is_complete = ended.has_value();
        error_ = errorOf(ended);
        finish();
    };

    if (made->runs) {
        lease_ = machine_.leaseGpu(GpuUse::sweep, [this] { finish(); });
        lease_->submit(work, done);
    } else {
        const auto withoutGpu = [work](const std::stop_token& stop) {
            RunnerClient unused;
            return work(unused, stop);
        };
        lane_.submit(withoutGpu, done);
    }
    publish();
}

void LiveSweep::stop() {
    if (!running_) return;
    // Points that are finished and on their way here are taken in first.
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
    lane_.cancel();
    finish();
}

void LiveSweep::finish() {
    running_ = false;
    lease_ = nullptr;
    publish();
}

void LiveSweep::publish() {
    batch_.stop();
    shown_ = results_.points.empty() ? nullptr : std::make_shared<const ShownSweep>(results_);
    checkDate();
    emit resultsChanged();
}

void LiveSweep::checkDate() {
    if (shown_) {
        const auto& build = builds_.shown();
        std::span<const fs::path> headers;
        if (build && build->snapshot.path == source_.snapshot().path) headers = build->user_headers;
        const std::string hash = source_hash(source_.snapshot(), headers);
        const auto assignments = launch_.assignments();
        outOfDate_ = std::ranges::any_of(shown_->results.points, [&](const SweepPoint& point) {
            return !is_current(point, hash, source_.project(), assignments);
        });
    }
    emit stateChanged();
}

}  // namespace warpbench::gui
