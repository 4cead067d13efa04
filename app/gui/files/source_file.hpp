#pragma once

#include "files/file_watch.hpp"
#include "files/text_file.hpp"
#include "project/launch_writer.hpp"
#include "user/recovery.hpp"

#include <QStringList>

namespace warpbench::gui {

/// The file that is compiled, the headers that are open beside it and its project file, kept in step with the disk.
class SourceFile : public QObject {
    Q_OBJECT

public:
    enum class ProjectCopy : std::uint8_t { skip, make };
    enum class Access : std::uint8_t { edit, read };

    SourceFile();

    static QStringList exampleNames();

    void openNew();
    /// Opens a copy of an example, which has no file until it is saved.
    void openExample(const QString& name);
    /// Opens a source, a project file or a compiled file. On failure the current text stays.
    Result<> open(const fs::path& path);
    void restore(const UnsavedText& unsaved);

    /// The file that is compiled comes first, and the headers follow.
    const std::vector<TextFile>& tabs() const { return tabs_; }
    std::size_t activeTab() const { return active_; }
    const TextFile& active() const { return tabs_[active_]; }
    /// Finds the tab of a file, under any of the file's names.
    std::optional<std::size_t> tabOf(const fs::path& path) const;
    void activate(std::size_t tab);
    /// Opens a header if it is not open yet, and makes it the active tab.
    Result<> openHeader(const fs::path& path, Access access);
    /// Closes a header's tab, and drops its unsaved text.
    void closeHeader(std::size_t tab);

    /// With `ProjectCopy::make`, the project file is copied beside the saved file.
    Result<> saveAs(std::size_t tab, const fs::path& path, Encoding encoding, ProjectCopy copy);
    /// Whether saving the first tab at `path` would part it from its configs and launches.
    bool wouldLoseProject(const fs::path& path) const;
    /// Takes the text on disk, as an edit that can be undone.
    Result<> reload(std::size_t tab);
    void keepMine(std::size_t tab);
    /// Looks at the disk now, for file systems that report no changes.
    void checkDisk();

    /// Changes the project file. A document with no file keeps the change until it is saved.
    Result<> editProject(const ProjectEdit& edit);
    void setImported(ImportedConfig imported);
    /// Compiles an instance beside the project's, until another file is opened.
    void tryInstance(const std::string& instance);
    void forgetTriedInstances();

    /// Takes the active tab's text from the editor.
    void setText(std::string text);
    /// Replaces a tab's text from outside the editor, as an edit that can be undone.
    void replaceText(std::size_t tab, std::string text);

    const Snapshot& snapshot() const { return snapshot_; }
    const Project& project() const { return project_; }
    const std::optional<Error>& projectError() const { return projectError_; }
    UnsavedText unsavedText() const;
    /// The file that opens this source with this project again.
    const fs::path& entryPath() const;
    QString name() const;
    bool isUntitled() const { return untitled_; }
    bool isModified(std::size_t tab) const { return tabs_[tab].isModified() || (tab == 0 && hasUnsavedProject_); }
    /// Whether any tab has unsaved changes.
    bool isModified() const;

signals:
    /// Another document has taken the place of the last one.
    void opened();
    /// A text changed, but not in the editor.
    void reloaded();
    /// A text, the path or the instances changed, for whatever reason.
    void snapshotChanged();
    void projectChanged();
    /// The tabs or their names changed, or whether one is modified or in conflict with the disk.
    void stateChanged();
    void activeChanged();

private:
    void begin(const UnsavedText& content, TextFile firstTab);
    Result<> copyProjectFor(const fs::path& source) const;
    void readProject();
    void watchFiles();
    /// Makes the snapshot anew from the tabs and the project, and returns whether it changed.
    bool updateSnapshot();
    void announceTexts();

    std::vector<TextFile> tabs_{1};
    std::size_t active_ = 0;
    Snapshot snapshot_;
    bool untitled_ = true;
    std::string exampleProject_;
    bool hasUnsavedProject_ = false;
    std::vector<std::string> triedInstances_;
    Project project_;
    std::optional<Error> projectError_;
    FileWatch sourceWatch_;
    FileWatch projectWatch_;
};

}  // namespace warpbench::gui
