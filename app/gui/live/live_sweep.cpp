#include "document/live_sweep.hpp"

#include "experiment/sweep.hpp"
#include "project/results_file.hpp"
#include "report/sweep_text.hpp"
#include "report/timing_words.hpp"
#include "support/hash.hpp"
#include "support/shell_words.hpp"
#include "widgets/strings.hpp"

#include <QCoreApplication>
#include <QPointer>

namespace warpbench::gui {

LiveSweep::LiveSweep(const SourceFile& source, const ConfigChoice& config, Machine& machine, const LiveBuild& builds,
                     LiveTiming& timing)
    : source_(source), config_(config), machine_(machine), builds_(builds), timing_(timing) {
    batch_.setSingleShot(true);
    batch_.setInterval(100);
    connect(&batch_, &QTimer::timeout, this, &LiveSweep::publish);
    connect(&source, &SourceFile::opened, this, &LiveSweep::reset);
    connect(&source, &SourceFile::snapshotChanged, this, &LiveSweep::checkDate);
    connect(&timing, &LiveTiming::launchChanged, this, &LiveSweep::checkDate);
    connect(&builds, &LiveBuild::shownChanged, this, &LiveSweep::checkDate);
    connect(&machine, &Machine::gpuChanged, this, [this] {
        // The search for another GPU has ended the job.
        if (running_ && usesGpu_ && !machine_.gpu()) finish();
        emit stateChanged();
    });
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
    error_ = loaded ? std::nullopt : std::optional(loaded.error());
    results_ = std::move(loaded).value_or(SweepResults{});
    recorded_ = !results_.points.empty();
    publish();
}

bool LiveSweep::canTime() const {
    return machine_.gpu() && *machine_.gpu() && !std::ranges::all_of(source_.project().launches, &LaunchSpec::is_guess);
}

void LiveSweep::setTimesPoints(bool on) {
    wantsTimes_ = on;
    emit stateChanged();
}

QString LiveSweep::baseFlags() const {
    return appliedFlags_ == config_.flags() ? flagsBefore_ : config_.flags();
}

void LiveSweep::noteAppliedFlags(const QString& flags) {
    flagsBefore_ = baseFlags();
    appliedFlags_ = flags;
}

Result<SweepJob> LiveSweep::job(SweepSpec spec) const {
    if (machine_.toolkits() == nullptr) return fail(ErrorKind::missing_toolkit, "the toolkits have not been found yet");
    WB_TRY(whole, config_.spec());
    WB_TRY(toolkit, choose_toolkit(*machine_.toolkits(), whole.toolkit));
    WB_TRY(typed, typed_config(baseFlags().toStdString(), source_.snapshot().path.parent_path()));
    const Function* kernel = builds_.function();
    if (spec.find(axis::kernel) == nullptr && spec.launch.empty() && kernel != nullptr &&
        builds_.shown()->is_kernel(*kernel)) {
        const bool is_unique = find_kernel(builds_.shown()->kernels, kernel->short_name).has_value();
        spec.axes.push_back({axis::kernel, {is_unique ? kernel->short_name : kernel->name}});
        if (const auto launch = timing_.launchOf(*kernel); launch && !launch->is_guess) spec.launch = launch->name;
    }
    const auto* kernels = spec.find(axis::kernel);
    // With nothing to launch, it is a sweep of the static figures and not one of failures.
    const bool hasLaunch =
        kernels == nullptr || kernels->values.size() > 1 || !spec.launch.empty() ||
        std::ranges::any_of(source_.project().launches, [&](const LaunchSpec& launch) {
            return !launch.is_guess && before(launch.kernel, "<") == before(kernels->values.front(), "<");
        });
    return SweepJob{source_.snapshot(),
                    source_.project(),
                    spec,
                    config_.projectConfig(),
                    {.toolkit = toolkit.root.string(), .target = config_.target(), .flags = typed.flags},
                    splitAssignments(timing_.parameters()),
                    *machine_.toolkits(),
                    machine_.settings().value_or(Settings{}),
                    machine_.gpuChoice(),
                    timesPoints() && hasLaunch};
}

Result<SweepPlan> LiveSweep::plan(const SweepSpec& spec) const {
    return job(spec).and_then(plan_sweep);
}

void LiveSweep::start(const SweepSpec& spec) {
    stop();
    spec_ = spec;
    const auto made = job(spec);
    const auto planned = made.and_then(plan_sweep);
    show(planned.map([this](const SweepPlan& plan) { return SweepResults{source_.name().toStdString(), plan.spec}; }));
    if (!planned) return;
    running_ = true;
    usesGpu_ = made->runs;
    planned_ = planned->points.size();
    // The GPU's lane outlives this object, so points come by way of the application.
    const auto work = [self = QPointer(this), job = *made, plan = *planned, results = results_, path = lastRunPath()](
                          RunnerClient& runner, const std::stop_token& stop) {
        SweepResults kept = results;
        SweepOptions options;
        options.describe = describe_swept;
        const auto keep = [&] {
            return make_folder(path.parent_path()).and_then([&] {
                return save_results(path, kept, Durability::disposable);
            });
        };
        const auto onPoint = [&](const SweepPoint& point) {
            kept.points.push_back(point);
            keep();
            QMetaObject::invokeMethod(qApp, [self, point, stop] {
                if (!self || stop.stop_requested()) return;
                self->results_.points.push_back(point);
                if (!self->batch_.isActive()) self->batch_.start();
            });
        };
        kept.is_complete = run_sweep(job, plan, runner, options, onPoint, stop).has_value();
        if (kept.is_complete) keep();
        return kept.is_complete;
    };
    const auto done = [this](bool complete) {
        results_.is_complete = complete;
        finish();
    };
    if (usesGpu_) {
        timing_.setHeld(true);
        machine_.useGpu(work, done);
    } else {
        lane_.submit(
            [work](const std::stop_token& stop) {
                RunnerClient unused;
                return work(unused, stop);
            },
            done);
    }
    publish();
}

void LiveSweep::stop() {
    if (!running_) return;
    // Those that are finished and on their way here.
    QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
    usesGpu_ ? machine_.stopUsingGpu() : lane_.cancel();
    finish();
}

void LiveSweep::finish() {
    running_ = false;
    if (usesGpu_) timing_.setHeld(false);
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
        const bool isOfThisFile = build && build->snapshot.path == source_.snapshot().path;
        const std::string hash =
            source_hash(source_.snapshot(), isOfThisFile ? build->user_headers : std::vector<fs::path>{});
        const auto assignments = splitAssignments(timing_.parameters());
        outOfDate_ = std::ranges::any_of(shown_->results.points, [&](const SweepPoint& point) {
            return !is_current(point, hash, source_.project(), assignments);
        });
    }
    emit stateChanged();
}

}  // namespace warpbench::gui
