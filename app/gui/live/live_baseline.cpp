#include "live/live_baseline.hpp"

#include "inspect/build_parts.hpp"
#include "project/source.hpp"
#include "request/make_build.hpp"

namespace warpbench::gui {
namespace {

/// Makes the request for the file that is the baseline. If both files are sources, it gets the live config. A compiled
/// file has no config, so if either file is one, `other` is resolved by itself, for the live target.
Result<Request> requestBeside(const Request& live, OpenedSource other, const std::stop_token& stop) {
    const Snapshot& liveText = live.snapshot();
    // A file of the same name is taken for another version of the live one. It has the same templates, so it gets the
    // live instances unless it names its own.
    if (other.snapshot.instances.empty() && other.snapshot.path.filename() == liveText.path.filename())
        other.snapshot.instances = liveText.instances;

    const bool isSource = other.snapshot.traits().is_source;
    if (isSource && liveText.traits().is_source) return live.with_source(std::move(other.snapshot));

    Choices choices{.aim = live.config().target};
    if (isSource) choices.overrides.target = live.config().target;
    WB_TRY(input, look_up(std::move(other.snapshot), std::move(other.project), live.machine()->toolkits, stop));
    return resolve(std::move(input), choices, live.machine(), stop);
}

/// Whether building the request would only give `build` again.
bool isStillTheBuildOf(const Request& request, const Build& build) {
    // A compiled file has no text that would tell whether it has changed, so it is known by its stamp.
    if (!request.snapshot().traits().is_source) return false;
    return build.snapshot == request.snapshot() && build.config == request.config() && headers_are_unchanged(build);
}

}  // namespace

LiveBaseline::LiveBaseline(const SourceFile& source, const ConfigChoice& config, const Machine& machine,
                           const LiveBuild& builds, const LiveKernel& kernel, const LiveInspection& inspections,
                           const BuildHistory& history)
    : source_(source),
      config_(config),
      machine_(machine),
      builds_(builds),
      kernel_(kernel),
      inspections_(inspections),
      history_(history) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &LiveBaseline::start);
    connect(&files_, &FileWatch::changed, this, &LiveBaseline::start);
    connect(&kernel, &LiveKernel::changed, this, &LiveBaseline::followLiveBuild);
    connect(&inspections, &LiveInspection::changed, this, &LiveBaseline::changed);
    connect(&builds, &LiveBuild::finished, this, [this] {
        // `finished` is also emitted when another file is opened, and then there is nothing to pin.
        if (!builds_.latest() && !builds_.error()) pinWanted_ = false;
        if (pinWanted_) pin();
    });
    connect(&source, &SourceFile::opened, this, [this] {
        if (isSet()) choose({});
    });
    connect(&machine, &Machine::toolkitsChanged, this, [this] {
        // A disassembler may have been installed.
        if (outcome_.inspection && outcome_.inspection->sass_error) choose(choice_);
    });
}

void LiveBaseline::choose(BaselineChoice choice) {
    // While the flags of a second config are being typed, its last build stays until the next one is there.
    const bool isTyping = is<SecondConfig>() && std::holds_alternative<SecondConfig>(choice);
    const bool lacksSass = outcome_.inspection && outcome_.inspection->sass_error;
    if (!isTyping || lacksSass) outcome_ = {};
    choice_ = std::move(choice);
    pinWanted_ = false;
    error_.reset();
    lanes_.cancel();

    std::vector<fs::path> watched;
    if (const auto* file = std::get_if<AnotherFile>(&choice_)) watched = {file->path, project_path_for(file->path)};
    files_.watch(watched);
    pause_.start(isTyping ? LiveBuild::typingPause : std::chrono::milliseconds(0));
    emit choiceChanged();
    emit changed();
}

void LiveBaseline::pin() {
    pinWanted_ = builds_.isBuilding();
    if (!pinWanted_ && builds_.shown()) choose(history_.entries().back());
}

void LiveBaseline::chooseSecondConfig() {
    const auto& build = builds_.shown();
    if (!build || !build->snapshot.traits().is_source) return;
    choose(SecondConfig{build->config.toolkit, build->config.target, config_.flags()});
}

void LiveBaseline::lookAgain() {
    if (!is<GitRevision>()) return;
    revisionInDoubt_ = true;
    start();
}

std::shared_ptr<const Inspection> LiveBaseline::inspection() const {
    if (is<AnotherKernel>() && !inspections_.isReadInParts()) return inspections_.current();
    return outcome_.inspection;
}

void LiveBaseline::followLiveBuild() {
    const std::string kernel = kernel_.function() != nullptr ? kernel_.function()->display_name : "";
    const bool isNewBuild = followedBuild_ != builds_.shown();
    const bool isNewKernel = followedKernel_ != kernel;
    followedBuild_ = builds_.shown();
    followedKernel_ = kernel;

    const bool followsTheBuild = !is<BuildHistory::Entry>();
    const bool followsTheKernel = outcome_.isPart && !is<AnotherKernel>();
    if ((isNewBuild && followsTheBuild) || (isNewKernel && followsTheKernel)) start();
}

void LiveBaseline::start() {
    if (const Work job = work()) {
        lanes_.submit(job, [this](const Result<Outcome>& result) {
            outcome_ = result.value_or(Outcome{});
            error_ = errorOf(result);
            if (!lanes_.isBusy()) revisionInDoubt_ = false;
            emit changed();
        });
    }
    emit changed();
}

Result<LiveBaseline::Outcome> LiveBaseline::inspectAround(const std::optional<Function>& chosen, const Toolkit& toolkit,
                                                          const std::shared_ptr<const Build>& build,
                                                          const std::stop_token& stop) {
    const auto part = readable_part_around(build, chosen);
    WB_TRY(done, inspect(toolkit, part, nullptr, {}, stop));
    return Outcome{std::make_shared<const Inspection>(std::move(done)), part != build};
}

Result<LiveBaseline::Outcome> LiveBaseline::buildAndInspect(const Request& request,
                                                            const std::optional<Function>& chosen,
                                                            const std::shared_ptr<const Inspection>& last,
                                                            const std::stop_token& stop) {
    if (last && isStillTheBuildOf(request, *last->build)) return Outcome{last};

    WB_TRY(made, make_build(request, {}, "", stop));
    if (!made.build.ok()) return fail(made.build.first_error());
    return inspectAround(chosen, made.toolkit, std::make_shared<const Build>(std::move(made.build)), stop);
}

LiveBaseline::Work LiveBaseline::work() const {
    if (const auto* pinned = std::get_if<BuildHistory::Entry>(&choice_)) return workOnPinned(*pinned);
    if (!builds_.shown()) return {};
    if (const auto* file = std::get_if<AnotherFile>(&choice_)) return workOnFile(*file);
    if (const auto* revision = std::get_if<GitRevision>(&choice_)) return workOnRevision(*revision);
    if (const auto* second = std::get_if<SecondConfig>(&choice_)) return workOnSecondConfig(*second);

    // Another kernel is in the live inspection already, unless that is of one part of a library.
    const auto* other = std::get_if<AnotherKernel>(&choice_);
    if (other == nullptr || !inspections_.isReadInParts()) return {};
    return [kernel = other->kernel, toolkit = builds_.toolkit(), live = builds_.shown()](const std::stop_token& stop) {
        return inspectAround(kernel, toolkit, live, stop);
    };
}

LiveBaseline::Work LiveBaseline::workOnPinned(const BuildHistory::Entry& pinned) const {
    Toolkit toolkit = pinned.toolkit;
    if (pinned.build->snapshot.traits().is_source) {
        // The toolkit may have been given a disassembler since the build was pinned.
        if (const Toolkit* today = find_toolkit(*machine_.toolkits(), toolkit.root.string())) toolkit = *today;
    }
    return [build = pinned.build, toolkit, live = inspections_.current(),
            chosen = kernel_.copyOfFunction()](const std::stop_token& stop) -> Result<Outcome> {
        if (live && live->build == build && live->sass) return Outcome{live};
        return inspectAround(chosen, toolkit, build, stop);
    };
}

LiveBaseline::Work LiveBaseline::workOnSecondConfig(const SecondConfig& second) const {
    // The text is that of the shown build, so that the sides differ only in their configs.
    Input input = config_.input();
    input.snapshot = builds_.shown()->snapshot;
    auto choices = config_.choicesWith(second.flags);
    if (choices) {
        choices->overrides.toolkit = second.toolkit.string();
        choices->overrides.target = second.target;
    }
    return [input = std::move(input), choices, setup = machine_.setup(),
            last = outcome_.inspection](const std::stop_token& stop) -> Result<Outcome> {
        WB_CHECK(choices);
        WB_TRY(request, resolve(input, *choices, setup, stop));
        return buildAndInspect(request, std::nullopt, last, stop);
    };
}

LiveBaseline::Work LiveBaseline::workOnFile(const AnotherFile& file) const {
    return [file, live = builds_.request(), last = outcome_,
            chosen = kernel_.copyOfFunction()](const std::stop_token& stop) -> Result<Outcome> {
        const std::string stamp = file_stamp(file.path) + ' ' + file_stamp(project_path_for(file.path));
        WB_TRY(other, open_source(file.path));
        if (!file.instance.empty()) other.snapshot.instances = {file.instance};
        WB_TRY(request, requestBeside(*live, other, stop));

        // An unchanged compiled file is not read again, because it would count as new code and make its times stale.
        if (last.stamp == stamp && !last.isPart && last.inspection->build->config == request.config()) return last;

        WB_TRY(outcome, buildAndInspect(request, chosen, last.inspection, stop));
        if (!request.snapshot().traits().is_source) outcome.stamp = stamp;
        if (other.project.path != live->project().path)
            outcome.project = std::make_shared<const Project>(other.project);
        return outcome;
    };
}

LiveBaseline::Work LiveBaseline::workOnRevision(const GitRevision& revision) const {
    if (source_.isUntitled()) {
        return [name = source_.name().toStdString()](const std::stop_token& /*stop*/) -> Result<Outcome> {
            return fail(ErrorKind::bad_input, "{} has not been saved, so it is not in any git revision", name);
        };
    }
    return [name = revision.name, live = builds_.request(), last = outcome_,
            isInDoubt = revisionInDoubt_](const std::stop_token& stop) -> Result<Outcome> {
        if (!isInDoubt && last.revision && last.revision->isCurrent(*live, *last.inspection->build, stop)) return last;

        WB_TRY(found, RevisionSource::find(name, *live, stop));
        WB_TRY(outcome, buildAndInspect(live->with_source(found.snapshot), std::nullopt, last.inspection, stop));
        outcome.revision = std::make_shared<const RevisionSource>(std::move(found));
        return outcome;
    };
}

}  // namespace warpbench::gui
