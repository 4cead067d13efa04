#include "live/live_sweep.hpp"

#include "names/kernel_lookup.hpp"
#include "parse/template_arguments.hpp"
#include "report/sweep/sweep_saving.hpp"
#include "report/timing/timing_words.hpp"
#include "results/fingerprints.hpp"
#include "results/results_file.hpp"
#include "results/results_update.hpp"
#include "sweep/sweep.hpp"
#include "widgets/strings.hpp"

#include <QCoreApplication>
#include <set>

namespace warpbench::gui {
namespace {

/// Stores a run for the next start. A failure only means that the run is not shown then, so it is not reported.
void storeLastSweep(const fs::path& path, const SweepResults& results) {
    const auto replaceSweep = [&results](StoredResults& stored) -> Result<> {
        stored.sweep = results;
        return {};
    };
    if (make_folder(path.parent_path())) update_results_file(path, replaceSweep, Durability::disposable);
}

/// Joins all that `is_current` reads of a point, so that points with equal texts need only one check.
std::string originOf(const SweepPoint& point) {
    std::string text = point.source_hash + point.config + '\n' + point.config_flags;
    if (point.time) text += point.time->launch + point.time->launch_hash;
    for (const auto& [name, hash] : point.launches) text += name + hash;
    for (const auto& [key, value] : point.at) {
        if (key.starts_with(axis::parameter)) text += key;
    }
    return text;
}

}  // namespace

LiveSweep::LiveSweep(const SourceFile& source, const ConfigChoice& config, const LaunchChoice& launch, Machine& machine,
                     const LiveBuild& builds, const LiveKernel& kernel)
    : source_(source), config_(config), launch_(launch), machine_(machine), builds_(builds), kernel_(kernel) {
    batch_.setSingleShot(true);
    connect(&batch_, &QTimer::timeout, this, &LiveSweep::publish);
    connect(&source, &SourceFile::opened, this, &LiveSweep::reset);
    connect(&source, &SourceFile::snapshotChanged, this, &LiveSweep::checkOutOfDate);
    connect(&launch, &LaunchChoice::changed, this, &LiveSweep::checkOutOfDate);
    connect(&kernel, &LiveKernel::changed, this, &LiveSweep::checkOutOfDate);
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
    return last_run_path(source_.snapshot().path);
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
    return wantsTimes_ ? QString() : tr("There are no times, because the Time box is not ticked.");
}

QString LiveSweep::baseFlags() const {
    return appliedFlags_ == config_.flags() ? flagsBefore_ : config_.flags();
}

void LiveSweep::noteAppliedFlags(const QString& flags) {
    flagsBefore_ = baseFlags();
    appliedFlags_ = flags;
}

std::shared_ptr<const Build> LiveSweep::newestBuild() const {
    return builds_.latest() ? builds_.latest() : builds_.shown();
}

std::optional<TemplateInUse> LiveSweep::templateFor(const SweepSpec& spec) const {
    const auto build = newestBuild();
    if (!build) return std::nullopt;
    const SweepAxis* kernels = spec.find(axis::kernel);
    const Function* chosen = kernel_.kernel();
    std::optional<TemplateInUse> found;
    for (const KernelTemplate& each : build->templates) {
        if (!has_swept_parameters(each, spec) || (kernels != nullptr && !is_named_by(each, kernels->values.front())))
            continue;
        if (chosen != nullptr && is_named_by(each, chosen->short_name))
            return TemplateInUse{each, chosen->template_arguments};
        const bool isForAnotherKernel = chosen != nullptr && kernels == nullptr && !spec.has_template_axes();
        if (!found && !isForAnotherKernel) found = TemplateInUse{each};
    }
    return found;
}

SweepSpec LiveSweep::forChosenKernel(SweepSpec spec) const {
    const Function* kernel = kernel_.kernel();
    if (kernel == nullptr || spec.find(axis::kernel) != nullptr || !spec.launch.empty()) return spec;
    if (spec.has_template_axes()) {
        const auto swept = templateFor(spec);
        if (!swept || !is_named_by(swept->kernel, kernel->short_name)) return spec;
    }

    spec.axes.push_back({axis::kernel, {name_to_store(builds_.shown()->kernels, *kernel)}});
    if (const auto launch = launch_.launchOf(*kernel); launch && !launch->is_guess) spec.launch = launch->name;
    return spec;
}

/// A sweep whose kernel has no launch is not timed. It then gives the static figures, where timing would fail at every
/// point.
bool LiveSweep::hasLaunchFor(const SweepSpec& spec) const {
    const SweepAxis* kernels = spec.find(axis::kernel);
    if (kernels == nullptr || kernels->values.size() > 1 || !spec.launch.empty()) return true;

    const auto withoutArguments = before(kernels->values.front(), "<");
    return std::ranges::any_of(source_.project().launches, [&](const LaunchSpec& launch) {
        return !launch.is_guess && before(launch.kernel, "<") == withoutArguments;
    });
}

Result<SweepJob> LiveSweep::job(SweepSpec spec) const {
    if (!machine_.setup()) return fail(ErrorKind::missing_toolkit, "Warpbench is still looking for CUDA toolkits");
    WB_TRY(choices, config_.choicesWith(baseFlags()));
    WB_TRY(base, resolve(config_.input(), choices, machine_.setup()));
    spec = forChosenKernel(std::move(spec));
    const bool runs = timesPoints() && hasLaunchFor(spec);
    return SweepJob{base.with_target(config_.target()),
                    std::move(spec),
                    launch_.assignments(),
                    machine_.gpuChoice(),
                    runs,
                    newestBuild()};
}

void LiveSweep::plan(const SweepSpec& spec, const Result<SweepJob>& job, Planner planner,
                     std::function<void(const SweepPlan&)> then) {
    running_ = true;
    planned_ = 0;
    error_.reset();
    const auto work = [job, planner](const std::stop_token& stop) -> Result<SweepPlan> {
        WB_CHECK(job);
        return planner(*job, stop);
    };
    const bool needsGpu = job && job->runs;
    lane_.submit(work, [this, spec, needsGpu, then = std::move(then)](Result<SweepPlan> planned) {
        if (needsGpu && machine_.usableGpu() != nullptr && !machine_.isGpuAvailableFor(GpuUse::sweep))
            planned = fail(ErrorKind::missing_gpu, "your program is using the GPU; wait for it, or stop it");
        if (planned) {
            then(*planned);
            return;
        }
        running_ = false;
        spec_ = spec;
        show(fail(planned.error()));
    });
    emit stateChanged();
}

void LiveSweep::begin(const SweepSpec& spec, const SweepPlan& plan) {
    spec_ = spec;
    show(SweepResults{source_.name().toStdString(), plan.spec});
    running_ = true;
    planned_ = plan.space.size();
}

void LiveSweep::post(std::vector<SweepPoint> points, const std::optional<Search>& search, const std::stop_token& stop) {
    QMetaObject::invokeMethod(this, [this, points = std::move(points), search, stop] {
        if (stop.stop_requested()) return;
        results_.points.insert(results_.points.end(), points.begin(), points.end());
        results_.search = search;
        // Showing many points takes longer, so it is done less often.
        if (!batch_.isActive()) batch_.start(100 + static_cast<int>(results_.points.size()));
    });
}

void LiveSweep::startSearch(const SweepSpec& spec, const SearchChoice& choice) {
    stop();
    searchChoice_ = choice;
    auto made = job(spec);
    if (made) made->runs = true;
    searching_ = true;
    plan(spec, made, plan_search, [this, spec, made](const SweepPlan& planned) {
        begin(spec, planned);
        runSearch(*made, planned);
    });
}

void LiveSweep::runSearch(const SweepJob& job, const SweepPlan& plan) {
    const auto work = [this, job, plan, choice = searchChoice_, path = lastRunPath()](
                          RunnerClient& runner, const std::stop_token& stop) -> Result<SweepResults> {
        SweepResults kept = choice.resumes ? load_results(path).value_or(SweepResults{}) : SweepResults{};
        std::ptrdiff_t posted = 0;
        SavePace pace;
        const auto onChange = [&] {
            post({kept.points.begin() + posted, kept.points.end()}, kept.search, stop);
            posted = std::ssize(kept.points);
            pace.after_point([&] { storeLastSweep(path, kept); });
        };
        const auto ended =
            run_search(job, plan, runner, {.describe = describe_swept}, choice.budget, kept, onChange, stop);
        if (posted > 0) storeLastSweep(path, kept);
        WB_CHECK(ended);
        return kept;
    };
    lease_ = machine_.leaseGpu(GpuUse::sweep, [this] { finish(); });
    lease_->submit(work, [this](Result<SweepResults> ended) {
        error_ = errorOf(ended);
        // The final results replace the posted points, because the check of the winner may have rejected some of them.
        if (ended) results_ = std::move(*ended);
        finish();
    });
    publish();
}

void LiveSweep::start(const SweepSpec& spec, std::function<bool(std::size_t)> mayRun) {
    stop();
    const auto made = job(spec);
    searching_ = false;
    plan(spec, made, plan_sweep, [this, spec, made, mayRun = std::move(mayRun)](const SweepPlan& planned) {
        if (mayRun && !mayRun(planned.space.size())) stop();
        if (!running_) return;
        begin(spec, planned);
        runSweep(*made, planned);
    });
}

void LiveSweep::runSweep(const SweepJob& job, const SweepPlan& plan) {
    const auto work = [this, job, plan, empty = results_, path = lastRunPath()](
                          RunnerClient& runner, const std::stop_token& stop) -> Result<> {
        SweepResults kept = empty;
        SavePace pace;
        const auto onPoint = [&](const SweepPoint& point) {
            kept.points.push_back(point);
            pace.after_point([&] { storeLastSweep(path, kept); });
            post({point}, std::nullopt, stop);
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

    if (job.runs) {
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
    checkOutOfDate();
    emit resultsChanged();
}

void LiveSweep::checkOutOfDate() {
    if (shown_) {
        const auto& build = builds_.shown();
        std::span<const fs::path> headers;
        if (build && build->snapshot.path == source_.snapshot().path) headers = build->user_headers;
        const std::string hash = source_hash(source_.snapshot(), headers);
        const auto assignments = launch_.assignments();
        // Each origin is checked only once, because this runs on every keystroke, and a search can have a thousand
        // points of the same origin.
        std::set<std::string> origins;
        outOfDate_ = std::ranges::any_of(shown_->results.points, [&](const SweepPoint& point) {
            if (point.kernels.empty()) return false;
            const bool isNewOrigin = origins.insert(originOf(point)).second;
            if (!isNewOrigin) return false;
            return !is_current(point, hash, source_.project(), assignments);
        });
    }
    emit stateChanged();
}

}  // namespace warpbench::gui
