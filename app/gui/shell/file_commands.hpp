#pragma once

#include "files/source_file.hpp"
#include "shell/window_settings.hpp"

#include <QWidget>

namespace warpbench::gui {

/// The commands Open, Save and Close, with the questions that keep text from being lost.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(SourceFile& source, WindowSettings& settings, QWidget* window);

    void chooseAndOpen();
    void chooseAndOpenFolder();
    void open(const QString& path);

    /// Each of these returns whether the text is now in its file. `save` and `saveAs` are for the active tab.
    bool save() { return saveTab(source_.activeTab()); }
    bool saveTab(std::size_t tab);
    bool saveAs() { return saveTabAs(source_.activeTab()); }
    bool saveAll();
    /// Asks whether to save or discard the changes of some tabs. It returns false if the user cancels or saving fails.
    bool mayDropTexts(std::vector<std::size_t> tabs);
    bool mayDropAllTexts();
    void close(std::size_t tab);

signals:
    /// The file that was to be opened is a log, which gets a window of its own.
    void logRequested(const QString& path);
    /// What was to be opened is a folder or a compile database.
    void projectRequested(const QString& path);

private:
    bool saveTabAs(std::size_t tab);
    bool write(std::size_t tab, const fs::path& path);
    /// Returns the encoding to save a tab in. It is unset when the text does not fit its own and the user cancels.
    std::optional<Encoding> chooseEncoding(std::size_t tab) const;
    SourceFile::ProjectCopy chooseProjectCopy(std::size_t tab, const fs::path& path) const;
    /// An untitled source has its launches only in memory, so the user is asked before another project file replaces
    /// them.
    bool mayTakeOverProject(std::size_t tab, const fs::path& path) const;
    QString nameOf(std::size_t tab) const;
    void addToRecentFiles();
    QString startFolder() const;

    SourceFile& source_;
    WindowSettings& settings_;
    QWidget* window_;
};

}  // namespace warpbench::gui
