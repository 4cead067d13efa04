#pragma once

#include "files/file_watch.hpp"
#include "files/tab.hpp"
#include "project/launch_writer.hpp"

namespace warpbench::gui {

/// The open files, one of which is the compiled source, and that source's project file. All are kept in step with the
/// disk. The code that opens and closes tabs is in source_tabs.cpp.
class SourceFile : public QObject {
    Q_OBJECT

public:
    enum class ProjectCopy : std::uint8_t { skip, make };
    enum class Access : std::uint8_t { edit, read };

    SourceFile();

    /// Each of these makes its file the compiled one. A file that is open already keeps its unsaved text, and an
    /// untitled one that has not been changed gives up its tab.
    void openNew();
    /// Opens a copy of an example, which has no file until it is saved.
    void openExample(const QString& name);
    /// Opens a source, a project file or a compiled file. A header that the compiled source includes is only shown.
    Result<> open(const fs::path& path);
    /// Does what `open` does, unless `path` is the compiled source already. That is only shown, because opening it
    /// again would drop its build.
    Result<> compile(const fs::path& path);
    /// The restored texts take the place of any that are open under their names.
    void restore(const UnsavedText& unsaved);
    /// Gives a file a tab, and does not show it yet. With an empty `owner` the file is a source, and with itself as
    /// `owner` it is a source that stands alone. Otherwise it is a header, and gets a tab only if `owner` is open.
    Result<> openBehind(const fs::path& path, const fs::path& owner);
    /// Opens a header if it is not open yet, and makes it the active tab.
    Result<> openHeader(const fs::path& path, Access access);
    /// Makes the compiled file a header of `includer`, which is compiled instead.
    Result<> compileThrough(const fs::path& includer);

    const std::vector<Tab>& tabs() const { return tabs_; }
    std::size_t activeTab() const { return active_; }
    const Tab& active() const { return tabs_[active_]; }
    std::size_t compiledTab() const { return compiled_; }
    bool isCompiledTabActive() const { return active_ == compiled_; }
    /// Finds the tab of a file, under any of the file's names.
    std::optional<std::size_t> tabOf(const fs::path& path) const;
    /// Shows a tab, and goes on compiling the same source.
    void activate(std::size_t tab);
    /// Shows a tab, and compiles it if it is a source. For a header, the source that owns it is compiled.
    void choose(std::size_t tab);
    void compileAlone(std::size_t tab);
    /// Returns a tab and, if it is a source, those of its headers that no other source includes.
    std::vector<std::size_t> tabsClosingWith(std::size_t tab) const;
    /// Closes the tabs that `tabsClosingWith` returns, and drops their unsaved texts. If no source is left, a new
    /// untitled one is opened.
    void close(std::size_t tab);
    /// Takes note of the headers that a build of the compiled source has read.
    void setIncluded(const std::vector<fs::path>& headers);

    /// With `ProjectCopy::make`, the project file is copied beside the saved file.
    Result<> saveAs(std::size_t tab, const fs::path& path, Encoding encoding, ProjectCopy copy);
    /// Whether saving a tab at `path` would leave it with no project file, and so without its configs and launches.
    bool wouldLoseProject(std::size_t tab, const fs::path& path) const;
    /// Takes the text on disk, as an edit that can be undone.
    Result<> reload(std::size_t tab);
    void keepMine(std::size_t tab);
    /// Looks at the disk now, for file systems that report no changes.
    void checkDisk();

    /// Changes the project file. A document with no file keeps the change until it is saved.
    Result<> editProject(const ProjectEdit& edit);
    void setImported(ImportedConfig imported);
    /// Compiles an instance in addition to the project's, until the source is closed. The instance is not stored.
    void tryInstance(const std::string& instance);
    void forgetTriedInstances();

    /// Takes the active tab's text from the editor.
    void setText(std::string text);
    /// Replaces a tab's text from outside the editor, as an edit that can be undone.
    void replaceText(std::size_t tab, std::string text);

    const Snapshot& snapshot() const { return snapshot_; }
    const Project& project() const { return project_; }
    const std::optional<Error>& projectError() const { return projectError_; }
    /// One entry for each source that has unsaved changes, in itself or in its headers.
    std::vector<UnsavedText> unsavedTexts() const;
    QString name() const;
    bool isUntitled() const { return tabs_[compiled_].isUntitled(); }
    /// Whether any tab has unsaved changes.
    bool isModified() const;

signals:
    /// Another source is about to be compiled. Everything is still as it was.
    void leaving();
    /// Another source has become the compiled one.
    void opened();
    /// A text changed, but not in the editor.
    void reloaded();
    /// A text, the path or the instances changed, for whatever reason.
    void snapshotChanged();
    void projectChanged();
    /// The tabs or their names changed, or whether one is modified or in conflict with the disk.
    void stateChanged();
    void activeChanged();
    /// A tab's text has been written to its file.
    void tabSaved(std::size_t tab);

private:
    SourceRole& role() { return *tabs_[compiled_].source; }
    /// Adds a source's tab, and compiles it. If the file is open with unsaved changes, its tab keeps that text.
    void openTab(Tab tab);
    void dropUntouchedUntitled();
    /// Compiles one tab and shows another. `leaving` must have been emitted.
    void begin(const fs::path& compiled, const fs::path& active);
    void leave();
    /// Returns the source that takes a header over when `closing` is closed, or null if no other source includes it.
    const Tab* heirOf(const Tab& header, const fs::path& closing) const;
    void adoptHeaders();
    void makeHeader(Tab& tab, const fs::path& owner);
    void readProject();
    void watchFiles();
    /// Makes the snapshot anew from the tabs and the project, and returns whether it changed.
    bool updateSnapshot();
    void announceTexts();

    /// Until a file is opened, an empty untitled source stands here.
    std::vector<Tab> tabs_{Tab{{}, SourceRole{.isUntitled = true}}};
    std::size_t compiled_ = 0;
    std::size_t active_ = 0;
    Snapshot snapshot_;
    Project project_;
    std::optional<Error> projectError_;
    FileWatch sourceWatch_;
    FileWatch projectWatch_;
};

}  // namespace warpbench::gui
