#include "shell/file_commands.hpp"

#include "project/source.hpp"
#include "whole_project/sources.hpp"
#include "widgets/strings.hpp"

#include <QAbstractButton>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <algorithm>
#include <numeric>
#include <set>

namespace warpbench::gui {
namespace {

/// Shows a message box and returns the answer. Its text is plain, as file names and messages may look like markup.
int askUser(QWidget* window, const QString& text, QMessageBox::StandardButtons buttons,
            QMessageBox::StandardButton preferred) {
    QMessageBox box(QMessageBox::NoIcon, QStringLiteral("Warpbench"), text, buttons, window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(preferred);
    // Qt gives these two buttons no keys.
    if (QAbstractButton* save = box.button(QMessageBox::Save)) save->setText(FileCommands::tr("&Save"));
    if (QAbstractButton* discard = box.button(QMessageBox::Discard)) discard->setText(FileCommands::tr("&Discard"));
    return box.exec();
}

int askToSave(QWidget* window, const QString& names) {
    return askUser(window, FileCommands::tr("Save the changes to %1?").arg(names),
                   QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
}

void showErrorBox(QWidget* window, const Error& error) {
    askUser(window, sentence(error.message), QMessageBox::Ok, QMessageBox::Ok);
}

bool offerToSaveElsewhere(QWidget* window, const Error& error) {
    QMessageBox box(QMessageBox::NoIcon, QStringLiteral("Warpbench"), sentence(error.message),
                    QMessageBox::Save | QMessageBox::Cancel, window);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Save)->setText(FileCommands::tr("Save &elsewhere\u2026"));
    return box.exec() == QMessageBox::Save;
}

}  // namespace

FileCommands::FileCommands(SourceFile& source, WindowSettings& settings, QWidget* window)
    : source_(source), settings_(settings), window_(window) {
    connect(&source, &SourceFile::opened, this, &FileCommands::addToRecentFiles);
}

void FileCommands::chooseAndOpen() {
    const QString path = QFileDialog::getOpenFileName(
        window_, tr("Open"), startFolder(),
        tr("Sources and project files (*.cu *.CU *.cuh *.CUH *.h *.hpp *.ptx *.PTX *.warpbench.toml);;"
           "Compiled files (*.cubin *.fatbin *.o *.a *.so *.so.*);;Captures (*.wbcap);;Compile databases "
           "(*.json);;Logs (*.log *.txt);;All "
           "files (*)"));
    if (!path.isEmpty()) open(path);
}

void FileCommands::chooseAndOpenFolder() {
    const QString path = QFileDialog::getExistingDirectory(window_, tr("Open folder"), startFolder());
    if (!path.isEmpty()) open(path);
}

void FileCommands::open(const QString& path) {
    if (is_whole_project(toPath(path))) {
        emit projectRequested(path);
        return;
    }
    if (is_log_file(toPath(path))) {
        emit logRequested(path);
        return;
    }
    if (const auto opened = source_.open(toPath(path)); !opened) showErrorBox(window_, opened.error());
}

QString FileCommands::nameOf(std::size_t tab) const {
    return pathText(source_.tabs()[tab].path.filename());
}

bool FileCommands::saveTab(std::size_t tab) {
    if (source_.tabs()[tab].isReadOnly) return true;
    if (source_.tabs()[tab].isUntitled()) return saveTabAs(tab);
    source_.checkDisk();
    if (source_.tabs()[tab].diskState == TextFile::DiskState::changed) {
        const QString question = tr("%1 has changed on disk since it was opened. Overwrite it?").arg(nameOf(tab));
        const int answer = askUser(window_, question, QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel);
        if (answer != QMessageBox::Yes) return false;
    }
    // The path is copied, because saving replaces the tab that holds it.
    return write(tab, fs::path(source_.tabs()[tab].path));
}

bool FileCommands::saveTabAs(std::size_t tab) {
    if (source_.tabs()[tab].isReadOnly) return true;
    const Tab& saved = source_.tabs()[tab];
    const QString folder = saved.isUntitled() ? startFolder() : pathText(saved.path.parent_path());
    QFileDialog dialog(window_, tr("Save as"), folder);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    // Qt drops the extension's leading dot.
    dialog.setDefaultSuffix(saved.source ? toQt(Snapshot{saved.path, ""}.traits().extension) : QStringLiteral("cuh"));
    dialog.selectFile(nameOf(tab));
    if (dialog.exec() != QDialog::Accepted) return false;
    return write(tab, toPath(dialog.selectedFiles().constFirst()));
}

bool FileCommands::saveAll() {
    for (std::size_t tab = 0; tab < source_.tabs().size(); ++tab) {
        if (source_.tabs()[tab].hasUnsavedChanges() && !saveTab(tab)) return false;
    }
    return true;
}

std::optional<Encoding> FileCommands::chooseEncoding(std::size_t tab) const {
    const DecodedText& content = source_.tabs()[tab].content;
    const auto encoded = encode_text(content.text, content.encoding);
    if (encoded) return content.encoding;

    const QString question = tr("%1. Save the file as UTF-8?").arg(toQt(encoded.error().message));
    const int answer = askUser(window_, question, QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Yes);
    if (answer != QMessageBox::Yes) return std::nullopt;
    return Encoding::utf8;
}

SourceFile::ProjectCopy FileCommands::chooseProjectCopy(std::size_t tab, const fs::path& path) const {
    using Copy = SourceFile::ProjectCopy;
    if (!source_.wouldLoseProject(tab, path)) return Copy::skip;
    if (source_.tabs()[tab].isUntitled()) return Copy::make;

    const QString question = tr("Copy the project file too, as %1? It holds the configs and launches.")
                                 .arg(pathText(project_path_for(path).filename()));
    const int answer = askUser(window_, question, QMessageBox::Yes | QMessageBox::No, QMessageBox::Yes);
    return answer == QMessageBox::Yes ? Copy::make : Copy::skip;
}

bool FileCommands::mayTakeOverProject(std::size_t tab, const fs::path& path) const {
    const std::optional<SourceRole>& source = source_.tabs()[tab].source;
    const fs::path project = project_path_for(path);
    if (!source || !source->isUntitled || source->projectText.empty() || !is_file(project)) return true;

    const QString question = tr("%1 exists already, and would be used in place of the launches and instances that you "
                                "have set up for this source. Save under this name all the same?")
                                 .arg(pathText(project.filename()));
    return askUser(window_, question, QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel) == QMessageBox::Yes;
}

bool FileCommands::write(std::size_t tab, const fs::path& path) {
    const std::optional<Encoding> encoding = chooseEncoding(tab);
    if (!encoding || !mayTakeOverProject(tab, path)) return false;

    const auto saved = source_.saveAs(tab, path, *encoding, chooseProjectCopy(tab, path));
    if (!saved) return offerToSaveElsewhere(window_, saved.error()) && saveTabAs(tab);
    addToRecentFiles();
    return true;
}

bool FileCommands::mayDropTexts(std::vector<std::size_t> tabs) {
    std::erase_if(tabs, [this](std::size_t tab) { return !source_.tabs()[tab].hasUnsavedChanges(); });
    if (tabs.empty()) return true;
    std::vector<std::string> names;
    names.reserve(tabs.size());
    for (const std::size_t tab : tabs) names.push_back(nameOf(tab).toStdString());
    const int answer = askToSave(window_, toQt(join_with_and(names)));
    if (answer == QMessageBox::Save) return std::ranges::all_of(tabs, [this](std::size_t tab) { return saveTab(tab); });
    return answer == QMessageBox::Discard;
}

bool FileCommands::mayDropAllTexts() {
    std::vector<std::size_t> tabs(source_.tabs().size());
    std::iota(tabs.begin(), tabs.end(), 0);
    return mayDropTexts(tabs);
}

void FileCommands::close(std::size_t tab) {
    if (tab >= source_.tabs().size()) return;
    // While the question is open, a build may give the source another header, which is then asked about too.
    std::set<std::size_t> asked;
    for (;;) {
        std::vector<std::size_t> closing = source_.tabsClosingWith(tab);
        std::erase_if(closing, [&asked](std::size_t each) { return asked.contains(each); });
        if (closing.empty()) break;
        if (!mayDropTexts(closing)) return;
        asked.insert(closing.begin(), closing.end());
    }
    source_.close(tab);
}

void FileCommands::addToRecentFiles() {
    if (!source_.isUntitled()) settings_.addRecentFile(pathText(source_.tabs()[source_.compiledTab()].entryPath()));
}

QString FileCommands::startFolder() const {
    const QStringList recent = settings_.recentFiles();
    if (!source_.isUntitled()) return pathText(source_.snapshot().path.parent_path());
    return recent.isEmpty() ? QDir::currentPath() : QFileInfo(recent.constFirst()).path();
}

}  // namespace warpbench::gui
