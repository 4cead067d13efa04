#include "live/live_project.hpp"

#include "report/digest/page_parts.hpp"
#include "report/digest/pages.hpp"
#include "whole_project/project_comparison.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

Result<Digest> digestOfProject(const std::shared_ptr<const WholeProject>& project, const std::string& revisionName,
                               const Choices& choices, const ProjectJob& job, const std::stop_token& stop) {
    if (revisionName.empty()) return build_project(*project, choices, job, stop);
    WB_TRY(revision, Revision::open(project->root, revisionName, stop));
    // No causes are searched for here. The Compare panel does that for whichever kernel the user opens.
    return compare_project({project, choices, revision}, {project, choices}, job, std::nullopt, stop);
}

ProjectSummary summaryOfProject(const Digest& digest) {
    const Page page = digest.sides ? comparison_page(digest) : build_page(digest);
    ProjectSummary summary{
        .title = page.title, .totals = page.totals, .markdown = page_markdown(page, PageLength::brief)};

    Page notes{page.title};
    add_closing_sections(notes, digest);
    std::erase_if(notes.sections, [](const PageSection& each) { return each.rank != PageSection::Rank::main; });
    for (const PageSection& section : notes.sections) summary.noteCount += section.size();
    summary.notes = page_text(notes, PageLength::whole);
    return summary;
}

}  // namespace

LiveProject::LiveProject(ProjectChoice& choice, const ConfigChoice& config, Machine& machine)
    : choice_(choice), config_(config), machine_(machine) {
    // Cached builds finish by the dozen each second, and the table takes them in batches.
    announcement_.setSingleShot(true);
    announcement_.setInterval(std::chrono::milliseconds(100));
    connect(&announcement_, &QTimer::timeout, this, &LiveProject::changed);

    connect(&choice, &ProjectChoice::opened, this, [this] {
        picks_ = {};
        hasPicks_ = false;
        isStopped_ = false;
        forget();
    });
    connect(&choice, &ProjectChoice::revisionChanged, this, [this] {
        isStopped_ = false;
        forget();
    });
    connect(&choice, &ProjectChoice::listed, this, &LiveProject::takeListing);
    connect(&machine, &Machine::toolkitsChanged, this, [this] {
        if (std::ranges::count(machine_.toolkits()->toolkits, picks_.toolkit, &Toolkit::root) == 0)
            picks_.toolkit.clear();
        start();
    });
    // Each source brings back picks of its own when it is opened, and those must not build the project again.
    connect(&config, &ConfigChoice::toolkitOrTargetPicked, this, &LiveProject::takePicks);
    connect(&config, &ConfigChoice::changed, this, [this] {
        if (config_.defaultChoices().aim != aim_) start();
    });
}

void LiveProject::stop() {
    if (!isBuilding()) return;
    ++run_;
    lane_.cancel();
    isStopped_ = true;
    emit changed();
}

void LiveProject::buildAgain() {
    isStopped_ = false;
    choice_.readAgain();
    emit changed();
}

void LiveProject::trust() {
    if (!choice_.project() || !machine_.setup()) return;
    trustLane_.submit([project = choice_.project(), choices = choices(), setup = machine_.setup()](
                          const std::stop_token& stop) { return trust_whole_project(*project, choices, *setup, stop); },
                      [this](const Result<>& trusted) {
                          if (!trusted) {
                              finish(fail(trusted.error()));
                              return;
                          }
                          isStopped_ = false;
                          machine_.findToolkits();
                      });
}

std::vector<std::string> LiveProject::trustQuestions() const {
    std::vector<std::string> questions;
    for (const auto& [source, file] : files_) {
        if (!file.digest || !file.digest->error || file.digest->error->kind != ErrorKind::untrusted) continue;
        const std::string& message = file.digest->error->message;
        if (std::ranges::count(questions, message) == 0) questions.push_back(message);
    }
    return questions;
}

bool LiveProject::isBuilding() const {
    const bool awaitsToolkits = choice_.project() && !machine_.setup();
    return !isStopped_ && (choice_.isReading() || awaitsToolkits || lane_.isBusy());
}

void LiveProject::forget() {
    ++run_;
    lane_.cancel();
    files_.clear();
    summary_.reset();
    error_.reset();
    filesDone_ = 0;
    filesInAll_ = 0;
    emit changed();
}

void LiveProject::takeListing() {
    const auto& project = choice_.project();
    if (!project) {
        forget();
        return;
    }
    // What was picked for an earlier file must not hide what the project's build system or its settings ask for.
    if (!hasPicks_ && project->database.empty() && project->settings.configs.empty())
        picks_ = {config_.pickedToolkit(), config_.pickedTarget()};
    hasPicks_ = true;
    start();
}

void LiveProject::takePicks() {
    const ConfigPicks picks{config_.pickedToolkit(), config_.pickedTarget()};
    if (!choice_.isOpen() || picks == picks_) return;
    picks_ = picks;
    hasPicks_ = true;
    forget();
    start();
}

Choices LiveProject::choices() const {
    Choices choices = config_.defaultChoices();
    choices.overrides.toolkit = picks_.toolkit.string();
    choices.overrides.target = picks_.target;
    return choices;
}

void LiveProject::start() {
    aim_ = config_.defaultChoices().aim;
    const auto& project = choice_.project();
    if (!project) return;
    for (const ProjectSource& source : project->sources) files_.try_emplace(source.name, ProjectFile{source.path});
    filesInAll_ = project->sources.size();
    error_.reset();

    if (!isStopped_ && machine_.setup()) {
        filesDone_ = 0;
        step_.clear();
        lane_.submit(
            [project, revision = choice_.revision(), choices = choices(),
             job = jobFor(++run_)](const std::stop_token& stop) -> Result<Outcome> {
                WB_TRY(digest, digestOfProject(project, revision, choices, job, stop));
                return outcomeOf(std::move(digest));
            },
            [this](Result<Outcome> outcome) { finish(std::move(outcome)); });
    }
    emit changed();
}

ProjectJob LiveProject::jobFor(quint64 run) {
    ProjectJob job{.machine = machine_.setup(), .limits = {.spares_a_core = true}};
    job.on_file = [this, run](const FileDigest& file, std::size_t done, std::size_t total) {
        QMetaObject::invokeMethod(this, [this, run, done, total, digest = std::make_shared<const FileDigest>(file)] {
            if (run != run_) return;
            files_[digest->source] = {digest->path, digest};
            filesDone_ = done;
            filesInAll_ = total;
            announceSoon();
        });
    };
    job.on_step = [this, run](const std::string& step) {
        QMetaObject::invokeMethod(this, [this, run, step] {
            if (run != run_) return;
            step_ = step;
            announceSoon();
        });
    };
    return job;
}

LiveProject::Outcome LiveProject::outcomeOf(Digest digest) {
    Outcome outcome{.summary = summaryOfProject(digest)};
    for (FileDigest& file : digest.files) {
        const auto shared = std::make_shared<const FileDigest>(std::move(file));
        outcome.files[shared->source] = {shared->path, shared};
    }
    return outcome;
}

void LiveProject::finish(Result<Outcome> outcome) {
    announcement_.stop();
    error_ = errorOf(outcome);
    if (!outcome) {
        files_.clear();
        summary_.reset();
    } else {
        summary_ = std::move(outcome->summary);
        if (choice_.revision().empty()) {
            // The files of a build are final when they arrive, so their rows need not be made again.
            std::erase_if(files_, [&outcome](const auto& each) { return !outcome->files.contains(each.first); });
        } else {
            files_ = std::move(outcome->files);
        }
    }
    emit changed();
}

void LiveProject::announceSoon() {
    if (!announcement_.isActive()) announcement_.start();
}

}  // namespace warpbench::gui
