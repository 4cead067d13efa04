#include "files/source_file.hpp"

#include "project/launch_text.hpp"
#include "project/options_files.hpp"
#include "project/source.hpp"
#include "support/environment.hpp"
#include "support/stored_file.hpp"
#include "widgets/strings.hpp"

#include <QDir>
#include <algorithm>
#include <span>

namespace warpbench::gui {
namespace {

constexpr std::string_view newFileText = R"(__global__ void kernel(float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0.0f;
}
)";

TextFile unmodifiedTab(const Snapshot& snapshot) {
    return {.path = snapshot.path,
            .content = {snapshot.text, snapshot.encoding},
            .savedText = snapshot.text,
            .isReadOnly = !snapshot.traits().is_source};
}

/// A document with no file still needs a path to be compiled under. Nothing is written there.
fs::path untitledPath(const QString& name) {
    const fs::path folder = data_folder() / "untitled";
    return (make_folder(folder) ? folder : "/") / toPath(name + ".cu");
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

QStringList SourceFile::exampleNames() {
    return QDir(":/examples").entryList({"*.cu"}, QDir::Files, QDir::Name).replaceInStrings(".cu", "");
}

void SourceFile::openNew() {
    const Snapshot snapshot{untitledPath("untitled"), std::string(newFileText)};
    begin({.snapshot = snapshot, .untitled = true}, unmodifiedTab(snapshot));
}

void SourceFile::openExample(const QString& name) {
    const auto read = [&name](std::string_view suffix) {
        return resourceBytes(":/examples/" + name + toQt(suffix)).toStdString();
    };
    const Snapshot snapshot{untitledPath(name), read(".cu")};
    begin({.snapshot = snapshot, .untitled = true, .project_text = read(project_suffix)}, unmodifiedTab(snapshot));
}

Result<> SourceFile::open(const fs::path& path) {
    if (is_project_file(path)) {
        WB_TRY(source, open_source(path));
        begin({.snapshot = source.snapshot, .project_path = source.project.path}, unmodifiedTab(source.snapshot));
        return {};
    }
    // A mistake in the project file beside it is shown, but does not keep the source from opening.
    WB_TRY(snapshot, load_snapshot(path));
    begin({snapshot}, unmodifiedTab(snapshot));
    return {};
}

void SourceFile::restore(const UnsavedText& unsaved) {
    const Snapshot& texts = unsaved.snapshot;
    begin(unsaved,
          TextFile::restored(texts.path, {texts.text, texts.encoding}, unsaved.untitled ? "" : unsaved.saved_hash));
    checkDisk();
}

UnsavedText SourceFile::unsavedText() const {
    UnsavedText unsaved{snapshot_, untitled_, exampleProject_, project_.path, tabs_[0].savedHash()};
    for (const TextFile& header : std::span(tabs_).subspan(1))
        unsaved.saved_header_hashes[header.path] = header.savedHash();
    return unsaved;
}

const fs::path& SourceFile::entryPath() const {
    return project_.path == project_path_for(snapshot_.path) ? snapshot_.path : project_.path;
}

void SourceFile::begin(const UnsavedText& content, TextFile firstTab) {
    snapshot_ = content.snapshot;
    tabs_ = {std::move(firstTab)};
    for (const auto& [path, text] : content.snapshot.headers)
        tabs_.push_back(TextFile::restored(path, text, content.saved_header_hashes.at(path)));
    active_ = 0;
    untitled_ = content.untitled;
    exampleProject_ = content.project_text;
    hasUnsavedProject_ = false;
    triedInstances_.clear();
    project_ = {.path = content.project_path.empty() ? project_path_for(snapshot_.path) : content.project_path};
    readProject();
    updateSnapshot();
    watchFiles();
    emit opened();
    emit projectChanged();
    emit snapshotChanged();
    emit stateChanged();
}

void SourceFile::readProject() {
    // The watch starts before the reading, so that no change falls between the two.
    std::vector<fs::path> inputs;
    if (!untitled_) {
        inputs = options_files_of_project(project_.path);
        inputs.push_back(project_.path);
    }
    projectWatch_.watch(inputs);

    Result<Project> project = Project{.path = project_.path};
    if (untitled_) {
        project = parse_project(exampleProject_, project_.path);
    } else if (is_file(project_.path)) {
        project = load_project(project_.path);
    }
    // While the file is broken, the last good project stays in use.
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
    const std::size_t firstOnDisk = untitled_ ? 1 : 0;
    for (std::size_t tab = firstOnDisk; tab < tabs_.size(); ++tab) paths.push_back(tabs_[tab].path);
    sourceWatch_.watch(paths);
}

bool SourceFile::wouldLoseProject(const fs::path& path) const {
    const bool hasProject = untitled_ ? !exampleProject_.empty() : is_file(project_.path);
    return hasProject && absolute_path(path) != snapshot_.path && !is_file(project_path_for(path));
}

Result<> SourceFile::copyProjectFor(const fs::path& source) const {
    WB_TRY(original, untitled_ ? DecodedText{exampleProject_} : read_text_file(project_.path, mebibyte));
    // The file is copied line by line, so that its comments survive.
    std::string text;
    for (const auto line : split_lines(original.text)) {
        const bool namesTheSource = trim(before(line, "=")) == "source" && !contains(text, "\n[");
        if (namesTheSource) {
            text += fmt::format("source = {}\n", in_quotes(source.filename().string()));
        } else {
            text.append(line).append("\n");
        }
    }
    const fs::path copy = project_path_for(source);
    return update_stored_file(copy, mebibyte, [&](const std::optional<DecodedText>& present) -> Result<DecodedText> {
        if (present) return fail(ErrorKind::bad_input, "{} is there already, and was kept", copy.string());
        return DecodedText{text};
    });
}

bool SourceFile::updateSnapshot() {
    const TextFile& firstTab = tabs_[0];
    Snapshot now{.path = firstTab.path,
                 .text = firstTab.content.text,
                 .encoding = firstTab.content.encoding,
                 .instances = project_.instances,
                 .is_binary = snapshot_.is_binary};
    for (const TextFile& header : std::span(tabs_).subspan(1)) {
        if (header.isModified()) now.headers[header.path] = header.content;
    }
    now.instances.insert(now.instances.end(), triedInstances_.begin(), triedInstances_.end());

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
    return hasUnsavedProject_ || std::ranges::any_of(tabs_, &TextFile::isModified);
}

std::optional<std::size_t> SourceFile::tabOf(const fs::path& path) const {
    auto found = std::ranges::find(tabs_, path, &TextFile::path);
    if (found == tabs_.end())
        found = std::ranges::find(tabs_, real_path(path), [](const TextFile& tab) { return real_path(tab.path); });
    if (found == tabs_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - tabs_.begin());
}

void SourceFile::activate(std::size_t tab) {
    if (active_ == tab) return;
    active_ = tab;
    emit activeChanged();
    emit stateChanged();
}

Result<> SourceFile::openHeader(const fs::path& path, Access access) {
    if (!tabOf(path)) {
        WB_TRY(header, TextFile::load(path));
        header.isReadOnly = access == Access::read;
        tabs_.push_back(std::move(header));
        watchFiles();
    }
    activate(tabOf(path).value_or(tabs_.size() - 1));
    return {};
}

void SourceFile::closeHeader(std::size_t tab) {
    if (tab == 0) return;
    if (active_ == tab) activate(tab - 1);
    tabs_.erase(tabs_.begin() + static_cast<std::ptrdiff_t>(tab));
    if (active_ > tab) --active_;
    watchFiles();
    announceTexts();
}

Result<> SourceFile::saveAs(std::size_t tab, const fs::path& path, Encoding encoding, ProjectCopy copy) {
    if (const auto other = tabOf(path); other && other != tab)
        return fail(ErrorKind::bad_input, "{} is open in another tab; close that first", path.filename().string());
    TextFile saved = tabs_[tab];
    WB_CHECK(saved.saveAs(path, encoding));
    if (copy == ProjectCopy::make) WB_CHECK(copyProjectFor(saved.path));
    const bool moved = tab == 0 && (untitled_ || saved.path != snapshot_.path);
    tabs_[tab] = std::move(saved);
    if (moved) {
        untitled_ = false;
        hasUnsavedProject_ = false;
        exampleProject_.clear();
        project_ = {.path = project_path_for(tabs_[0].path)};
        readProject();
    }
    const bool changed = updateSnapshot();
    watchFiles();
    if (moved) emit projectChanged();
    if (changed) emit snapshotChanged();
    emit stateChanged();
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
    const bool firstTabHasTextOnDisk = !untitled_ && snapshot_.traits().is_source;
    if (firstTabHasTextOnDisk) tabs_[0].checkDisk();
    for (TextFile& header : std::span(tabs_).subspan(1)) header.checkDisk();
    announceTexts();
}

void SourceFile::setImported(ImportedConfig imported) {
    if (project_.imported == imported) return;
    project_.imported = std::move(imported);
    emit projectChanged();
}

void SourceFile::forgetTriedInstances() {
    triedInstances_.clear();
    announceTexts();
}

void SourceFile::tryInstance(const std::string& instance) {
    if (std::ranges::count(snapshot_.instances, instance) == 0) triedInstances_.push_back(instance);
    announceTexts();
}

Result<> SourceFile::editProject(const ProjectEdit& edit) {
    if (untitled_) {
        WB_TRY(text, edit(exampleProject_.empty() ? new_project_text(snapshot_.path) : exampleProject_));
        exampleProject_ = text;
        hasUnsavedProject_ = true;
    } else {
        WB_CHECK(edit_project_file(project_.path, snapshot_.path, edit));
    }
    readProject();
    emit projectChanged();
    announceTexts();
    return {};
}

void SourceFile::setText(std::string text) {
    TextFile& tab = tabs_[active_];
    if (text == tab.content.text) return;
    const bool wasModified = tab.isModified();
    tab.content.text = std::move(text);
    updateSnapshot();
    emit snapshotChanged();
    if (tab.isModified() != wasModified) emit stateChanged();
}

QString SourceFile::name() const {
    return pathText(snapshot_.path.filename());
}

void SourceFile::replaceText(std::size_t tab, std::string text) {
    tabs_[tab].content.text = std::move(text);
    announceTexts();
}

}  // namespace warpbench::gui
