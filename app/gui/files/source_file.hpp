#pragma once

#include "document/file_watch.hpp"
#include "document/text_file.hpp"
#include "project/launch_writer.hpp"
#include "project/recovery.hpp"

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
    /// As a copy that has no file until it is saved.
    void openExample(const QString& name);
    /// A source, a project file or a compiled file. On failure the current text stays.
    Result<> open(const fs::path& path);
    void restore(const UnsavedText& unsaved);

    /// The compiled file is the first, and the headers follow.
    const std::vector<TextFile>& tabs() const { return tabs_; }
    std::size_t activeTab() const { return active_; }
    const TextFile& active() const { return tabs_[active_]; }
    /// Under any of the file's names.
    std::optional<std::size_t> tabOf(const fs::path& path) const;
    void activate(std::size_t tab);
    /// Opens it if it is not open yet, and makes it the active tab.
    Result<> openHeader(const fs::path& path, Access access);
    /// Drops its unsaved text.
    void closeHeader(std::size_t tab);

    /// With `ProjectCopy::make`, the project file is copied beside it too.
    Result<> saveAs(std::size_t tab, const fs::path& path, Encoding encoding, ProjectCopy copy);
    /// Whether saving the compiled file there would part it from its configs and launches.
    bool wouldLoseProject(const fs::path& path) const;
    /// Takes the text on disk, as an edit that can be undone.
    Result<> reload(std::size_t tab);
    void keepMine(std::size_t tab);
    /// Looks at the disk now, for file systems that report no changes.
    void checkDisk();

    /// A document with no file keeps the change until it is saved.
    Result<> editProject(const ProjectEdit& edit);
    void setImported(ImportedConfig imported);
    /// Compiles an instance beside the project's, until another file is opened.
    void tryInstance(const std::string& instance);
    void forgetTriedInstances();

    /// From the editor, for the active tab.
    void setText(std::string text);
    /// From anywhere else, as an edit that can be undone.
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
    /// In any tab.
    bool isModified() const;

signals:
    /// Another document altogether.
    void opened();
    /// A text changed, but not in the editor.
    void reloaded();
    /// A text, the path or the instances changed, for whatever reason.
    void snapshotChanged();
    void projectChanged();
    /// The tabs, their names, or whether one is modified or in conflict with the disk.
    void stateChanged();
    void activeChanged();

private:
    void begin(const UnsavedText& content, TextFile compiled);
    Result<> copyProjectFor(const fs::path& source) const;
    void readProject();
    void watchFiles();
    /// Returns whether the snapshot changed.
    bool compose();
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
