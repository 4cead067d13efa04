#include "files/source_file.hpp"

#include "project/launch_text.hpp"
#include "project/options_files.hpp"
#include "project/shared_settings.hpp"
#include "project/source.hpp"
#include "widgets/strings.hpp"

#include <algorithm>
#include <iterator>

namespace warpbench::gui {
namespace {

/// Returns each path at which a warpbench.toml would apply to a source, whether or not one is there, and the options
/// files that those settings name.
std::vector<fs::path> sharedSettingsInputsOf(const fs::path& source) {
    std::vector<fs::path> inputs;
    for (fs::path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        const fs::path file = folder / shared_settings_name;
        inputs.push_back(file);
        std::ranges::copy(options_files_of_project(file), std::back_inserter(inputs));
        if (is_file(file) || is_folder(folder / ".git")) break;
    }
    return inputs;
}

}  // namespace

SourceFile::SourceFile() {
    connect(&sourceWatch_, &FileWatch::changed, this, &SourceFile::checkDisk);
    connect(&projectWatch_, &FileWatch::changed, this, [this] {
        readProject();
        emit projectChanged();
        if (updateSnapshot()) emit snapshotChanged();
    });
}

std::vector<UnsavedText> SourceFile::unsavedTexts() const {
    std::vector<UnsavedText> texts;
    for (const Tab& tab : tabs_) {
        if (!tab.source) continue;
        UnsavedText unsaved{{tab.path, "", tab.content.encoding},
                            tab.source->isUntitled,
                            tab.source->projectText,
                            tab.source->projectPath};
        for (const Tab& header : tabs_) {
            if (header.owner != tab.path || !header.isModified()) continue;
            unsaved.snapshot.headers[header.path] = header.content;
            unsaved.saved_header_hashes[header.path] = header.savedHash();
        }
        if (!tab.hasUnsavedChanges() && unsaved.snapshot.headers.empty()) continue;
        unsaved.snapshot.text = tab.content.text;
        unsaved.saved_hash = tab.savedHash();
        texts.push_back(std::move(unsaved));
    }
    return texts;
}

void SourceFile::readProject() {
    // The watch starts before the reading, so that no change falls between the two.
    const fs::path& source = tabs_[compiled_].path;
    std::vector<fs::path> inputs;
    if (!isUntitled()) {
        inputs = sharedSettingsInputsOf(source);
        std::ranges::copy(options_files_of_project(project_.path), std::back_inserter(inputs));
        inputs.push_back(project_.path);
    }
    projectWatch_.watch(inputs);

    Result<Project> project = Project{.path = project_.path};
    if (isUntitled()) {
        project = parse_project(role().projectText, project_.path);
    } else if (is_file(project_.path)) {
        project = load_project(project_.path);
    }
    if (project && !isUntitled()) project = with_what_the_source_adds(std::move(*project), source);
    // While a file is broken, the last good project stays in use.
    if (!project) {
        projectError_ = project.error();
        return;
    }
    projectError_.reset();
    project->imported = std::move(project_.imported);
    project_ = std::move(*project);
}

void SourceFile::watchFiles() {
    std::vector<fs::path> paths;
    for (const Tab& tab : tabs_) {
        if (!tab.isUntitled()) paths.push_back(tab.path);
    }
    sourceWatch_.watch(paths);
}

bool SourceFile::wouldLoseProject(std::size_t tab, const fs::path& path) const {
    const std::optional<SourceRole>& source = tabs_[tab].source;
    if (!source) return false;
    const bool hasProject = source->isUntitled ? !source->projectText.empty() : is_file(source->projectPath);
    return hasProject && absolute_path(path) != tabs_[tab].path && !is_file(project_path_for(path));
}

bool SourceFile::updateSnapshot() {
    const Tab& compiled = tabs_[compiled_];
    Snapshot now{.path = compiled.path,
                 .text = compiled.content.text,
                 .encoding = compiled.content.encoding,
                 .instances = project_.instances,
                 .is_binary = role().isBinary};
    // Each unsaved text in the snapshot makes the build slower, so only those are added that the source may include.
    for (const Tab& tab : tabs_) {
        if (&tab == &compiled || !tab.isModified() || tab.isUntitled()) continue;
        if (!role().headers || tab.owner == compiled.path || role().includes(tab.path))
            now.headers[tab.path] = tab.content;
    }
    now.instances.insert(now.instances.end(), role().triedInstances.begin(), role().triedInstances.end());

    const bool changed = now != snapshot_;
    snapshot_ = now;
    return changed;
}

void SourceFile::announceTexts() {
    const bool changed = updateSnapshot();
    emit reloaded();
    if (changed) emit snapshotChanged();
    emit stateChanged();
}

bool SourceFile::isModified() const {
    return std::ranges::any_of(tabs_, &Tab::hasUnsavedChanges);
}

Result<> SourceFile::saveAs(std::size_t tab, const fs::path& path, Encoding encoding, ProjectCopy copy) {
    if (const auto other = tabOf(path); other && other != tab)
        return fail(ErrorKind::bad_input, "{} is open in another tab; close that first", path.filename().string());
    Tab saved = tabs_[tab];
    WB_CHECK(saved.saveAs(path, encoding));
    if (copy == ProjectCopy::make) WB_CHECK(copyProject(*saved.source, saved.path));
    const bool moved = saved.source && (saved.isUntitled() || saved.path != tabs_[tab].path);
    if (moved) {
        saved.source = {.projectPath = project_path_for(saved.path), .triedInstances = saved.source->triedInstances};
        for (Tab& header : tabs_) {
            if (header.owner == tabs_[tab].path) header.owner = saved.path;
        }
    }
    tabs_[tab] = std::move(saved);
    const bool hasOtherProject = moved && tab == compiled_;
    if (hasOtherProject) {
        project_ = {.path = role().projectPath};
        readProject();
    }
    const bool changed = updateSnapshot();
    watchFiles();
    if (hasOtherProject) emit projectChanged();
    if (changed) emit snapshotChanged();
    emit stateChanged();
    emit tabSaved(tab);
    return {};
}

Result<> SourceFile::reload(std::size_t tab) {
    WB_CHECK(tabs_[tab].reload());
    announceTexts();
    return {};
}

void SourceFile::keepMine(std::size_t tab) {
    tabs_[tab].keepMine();
    announceTexts();
}

void SourceFile::checkDisk() {
    for (Tab& tab : tabs_) {
        const bool hasTextOnDisk = !tab.source || !(tab.source->isUntitled || tab.source->isBinary);
        if (hasTextOnDisk) tab.checkDisk();
    }
    announceTexts();
}

void SourceFile::setImported(ImportedConfig imported) {
    if (project_.imported == imported) return;
    project_.imported = std::move(imported);
    emit projectChanged();
}

void SourceFile::forgetTriedInstances() {
    role().triedInstances.clear();
    announceTexts();
}

void SourceFile::tryInstance(const std::string& instance) {
    if (std::ranges::count(snapshot_.instances, instance) == 0) role().triedInstances.push_back(instance);
    announceTexts();
}

Result<> SourceFile::editProject(const ProjectEdit& edit) {
    if (isUntitled()) {
        WB_TRY(text, edit(role().projectText.empty() ? new_project_text(snapshot_.path) : role().projectText));
        role().projectText = text;
        role().hasUnsavedProject = true;
    } else {
        WB_CHECK(edit_project_file(project_.path, snapshot_.path, edit));
    }
    readProject();
    emit projectChanged();
    announceTexts();
    return {};
}

void SourceFile::setText(std::string text) {
    Tab& tab = tabs_[active_];
    if (text == tab.content.text) return;
    const bool wasModified = tab.isModified();
    tab.content.text = std::move(text);
    updateSnapshot();
    emit snapshotChanged();
    if (tab.isModified() != wasModified) emit stateChanged();

    // A panel may have shown a source other than the compiled one. An edit makes that the compiled source, since the
    // user then wants its figures. The switch is queued, because the editor cannot change its page while it reports an
    // edit.
    if (!tab.source || isCompiledTabActive() || role().includes(tab.path)) return;
    QMetaObject::invokeMethod(this, [this] { choose(active_); }, Qt::QueuedConnection);
}

QString SourceFile::name() const {
    return pathText(snapshot_.path.filename());
}

void SourceFile::replaceText(std::size_t tab, std::string text) {
    tabs_[tab].content.text = std::move(text);
    announceTexts();
}

}  // namespace warpbench::gui
