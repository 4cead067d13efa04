#include "shell/source_memory.hpp"

#include "inspect/edited_builds.hpp"
#include "names/names.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/document.hpp"
#include "widgets/strings.hpp"

#include <QScopedValueRollback>

namespace warpbench::gui {
namespace {

RememberedBaseline storedFormOf(const BaselineChoice& choice) {
    if (const auto* second = std::get_if<SecondConfig>(&choice))
        return ConfigPicks{second->toolkit, second->target, second->flags.toStdString()};
    if (const auto* other = std::get_if<AnotherKernel>(&choice)) return RememberedKernel{other->kernel.name};
    if (const auto* file = std::get_if<AnotherFile>(&choice)) return RememberedFile{file->path, file->instance};
    const auto* pinned = std::get_if<BuildHistory::Entry>(&choice);
    // A compiled file cannot be made again as it was.
    if (pinned == nullptr || !pinned->build->snapshot.traits().is_source) return {};

    RememberedPin pin{pinned->build->snapshot, pinned->build->config, hash_of_code(*pinned->build)};
    for (const auto& [path, content] : pinned->build->header_texts) pin.snapshot.headers[path] = *content;
    return pin;
}

/// The pin's config goes through the trust check as if it were the project's, which most of it came from.
Result<BuildResult> buildAgain(RememberedPin pin, const Project& today,
                               const std::shared_ptr<const MachineSetup>& machine, const std::stop_token& stop) {
    std::erase_if(pin.snapshot.headers, [](const auto& header) {
        const auto onDisk = read_text_file(header.first, max_source_bytes);
        return onDisk && onDisk->text == header.second.text;
    });
    const ConfigSpec config{"default", pin.config.toolkit.string(), pin.config.target, pin.config.flags,
                            pin.config.defines};
    const Project project{.path = today.path,
                          .source = pin.snapshot.path,
                          .configs = {config},
                          .shared_configs_file = today.shared_configs_file};
    WB_TRY(request, resolve({pin.snapshot, project}, {}, machine, stop));
    WB_TRY(made, make_build(request, {}, "", stop));
    if (!made.build.ok()) return fail(made.build.first_error());
    if (has_code_of_hash(made.build, pin.code_hash)) return std::move(made);
    return fail(ErrorKind::bad_input,
                "the same source now compiles to different code, so the toolkit or a library has changed");
}

}  // namespace

SourceMemory::SourceMemory(Document& document, EditorPane& pane) : document_(document), pane_(pane) {
    writer_.setMaxThreadCount(1);
    connect(&document.source, &SourceFile::leaving, this, &SourceMemory::remember);
    connect(&document.source, &SourceFile::opened, this, &SourceMemory::recall);
    connect(&document.baseline, &LiveBaseline::choiceChanged, this, &SourceMemory::noteBaseline);
    connect(&document.builds, &LiveBuild::finished, this, &SourceMemory::restoreBaseline);

    // The config and the baseline are costly to set up again, so they are stored soon after a change, in case of a
    // crash.
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::seconds(2));
    connect(&pause_, &QTimer::timeout, this, &SourceMemory::remember);
    connect(&document.config, &ConfigChoice::changed, &pause_, qOverload<>(&QTimer::start));
    connect(&document.baseline, &LiveBaseline::choiceChanged, &pause_, qOverload<>(&QTimer::start));
}

void SourceMemory::choose(BaselineChoice choice) {
    const QScopedValueRollback guard(isChoosing_, true);
    document_.baseline.choose(std::move(choice));
}

void SourceMemory::noteBaseline() {
    awaited_.reset();
    pinLane_.cancel();
    baseline_ = storedFormOf(document_.baseline.choice());
}

void SourceMemory::remember() {
    pause_.stop();
    const fs::path path = document_.source.snapshot().path;
    if (path.empty()) return;
    const Navigator::Spot cursor = pane_.cursorIn(path);
    const std::optional<Function>& kernel = document_.kernel.followed();
    Memory memory{{.config = document_.config.picked(),
                   .kernel = kernel ? kernel->name : "",
                   .is_kernel_locked = document_.kernelChoice.isLocked(),
                   .launch = document_.launch.launchName(),
                   .parameters = document_.launch.parameters().toStdString(),
                   .line = cursor.line,
                   .column = cursor.column,
                   .baseline = baseline_}};
    const BaselineChoice& baseline = document_.baseline.choice();
    if (std::holds_alternative<BuildHistory::Entry>(baseline) || std::holds_alternative<GitRevision>(baseline))
        memory.keptBaseline = baseline;
    if (awaited_) memory.keptBaseline = awaited_->keptBaseline;
    memory.isUntitled = document_.source.isUntitled();

    const bool isNew = !memories_.contains(path) || memories_.at(path).stored != memory.stored;
    memories_[path] = memory;
    if (!isNew || memory.isUntitled) return;
    writer_.start([this, path, state = std::move(memory.stored)] {
        if (const auto written = remember_source(path, state); !written)
            QMetaObject::invokeMethod(this, [this, error = written.error()] { report(error); }, Qt::QueuedConnection);
    });
}

std::optional<SourceMemory::Memory> SourceMemory::lookUp(const fs::path& source) {
    if (const auto known = memories_.find(source); known != memories_.end()) return known->second;
    if (document_.source.isUntitled()) return std::nullopt;
    const auto stored = recall_source(source);
    if (!stored) report(stored.error());
    if (!stored || !*stored) return std::nullopt;
    return Memory{**stored};
}

void SourceMemory::recall() {
    const SourceFile& source = document_.source;
    const fs::path& path = source.snapshot().path;
    // An untitled source ends with its tab, and a later one may have its name.
    std::erase_if(memories_,
                  [&source](const auto& entry) { return entry.second.isUntitled && !source.tabOf(entry.first); });

    const std::optional<Memory> memory = lookUp(path);
    hasRecalled_ = memory.has_value();
    const RememberedSource state = memory.value_or(Memory{}).stored;
    document_.kernelChoice.setLocked(state.is_kernel_locked);
    noteBaseline();
    if (!memory) return;

    document_.config.restore(state.config);
    if (!state.kernel.empty()) document_.kernelChoice.choose(named_function(state.kernel));
    if (!state.launch.empty()) document_.launch.setLaunch(state.launch);
    if (!state.parameters.empty()) document_.launch.setParameters(toQt(state.parameters));
    pane_.restoreCursor({path, state.line, state.column});
    baseline_ = state.baseline;
    if (memory->keptBaseline || !std::holds_alternative<std::monostate>(baseline_)) awaited_ = memory;
}

void SourceMemory::restoreBaseline() {
    const auto& build = document_.builds.shown();
    if (!awaited_ || !build || pinLane_.isBusy()) return;
    const Memory memory = *awaited_;
    const RememberedBaseline& stored = memory.stored.baseline;
    if (memory.keptBaseline) {
        choose(*memory.keptBaseline);
    } else if (const auto* pin = std::get_if<RememberedPin>(&stored)) {
        rebuildPin(*pin);
    } else if (const auto* picks = std::get_if<ConfigPicks>(&stored)) {
        choose(SecondConfig{picks->toolkit, picks->target.value_or(Target{}), toQt(picks->flags)});
    } else if (const auto* kernel = std::get_if<RememberedKernel>(&stored)) {
        const Function named = named_function(kernel->name);
        const Function* found = same_function_in(*build, named);
        choose(AnotherKernel{found != nullptr ? *found : named});
    } else {
        const auto& file = std::get<RememberedFile>(stored);
        choose(AnotherFile{file.path, file.instance});
    }
}

void SourceMemory::rebuildPin(const RememberedPin& pin) {
    pinLane_.submit(
        [pin, project = document_.source.project(), machine = document_.machine.setup()](const std::stop_token& stop) {
            return buildAgain(pin, project, machine, stop);
        },
        [this](Result<BuildResult> made) {
            if (!made) {
                noteBaseline();
                emit document_.requests.failed(tr("The pinned baseline of %1 could not be restored: %2.")
                                                   .arg(document_.source.name(), toQt(made.error().message)));
                return;
            }
            choose(BuildHistory::Entry{
                0, QTime::currentTime(), std::make_shared<const Build>(std::move(made->build)), made->toolkit, {}});
        });
}

void SourceMemory::report(const Error& error) {
    emit document_.requests.failed(
        tr("Warpbench cannot remember this source's flags, kernel and baseline: %1.").arg(toQt(error.message)));
}

}  // namespace warpbench::gui
