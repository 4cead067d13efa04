#pragma once

#include "shell/document.hpp"
#include "shell/file_commands.hpp"

#include <QMainWindow>
#include <memory>

namespace warpbench::gui {

class ConfigBar;
class EditorPane;
class IncluderFinder;
class KernelFollower;
class LogWindow;
class Notices;
class Panels;
class ResourceStrip;
class SourceMemory;
class ToolkitsDialog;

/// Puts the parts of the window together around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Command runner = local_runner());
    ~MainWindow() override;

    /// Opens the files that were open last time, and shows `path`. If `path` is empty, a whole project or a log, the
    /// editor shows the last file, or on the first start the gemv example.
    void start(const QString& path = {});
    void startWithExample(const QString& name);
    void showToolkits();
    void editLaunch();
    void editInstances();
    void showFlags();
    void showConnections();
    void showPreferences();
    LogWindow& showLogs();
    /// Shows a message in a bar above the editor.
    void announce(const QString& text);

    Document& document() { return document_; }
    WindowSettings& settings() { return settings_; }
    FileCommands& files() { return files_; }
    EditorPane& editorPane() { return *editorPane_; }
    Notices& notices() const { return *notices_; }
    ConfigBar& configBar() { return *configBar_; }
    ResourceStrip& strip() { return *strip_; }
    const SourceMemory& memory() const { return *memory_; }
    const IncluderFinder& includerFinder() const { return *includerFinder_; }
    Panels& panels() { return *panels_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addEditor();
    void addBars();
    void restoreLayout();
    void connectParts();
    void connectProject();
    void restoreConfig();
    void restoreGpu();
    void rememberState();
    void showTitle();

    WindowSettings settings_;
    Document document_;
    FileCommands files_;
    EditorPane* editorPane_ = nullptr;
    Notices* notices_ = nullptr;
    ConfigBar* configBar_ = nullptr;
    ResourceStrip* strip_ = nullptr;
    std::unique_ptr<Panels> panels_;
    std::unique_ptr<KernelFollower> follower_;
    std::unique_ptr<SourceMemory> memory_;
    std::unique_ptr<IncluderFinder> includerFinder_;
    ToolkitsDialog* toolkitsDialog_ = nullptr;
    LogWindow* logWindow_ = nullptr;
};

}  // namespace warpbench::gui
