#pragma once

#include "model/diagnostic.hpp"
#include "panels/editor/cost_margin.hpp"
#include "panels/editor/editor_search.hpp"
#include "panels/editor/editor_tabs.hpp"
#include "support/files.hpp"
#include "widgets/find_bar.hpp"

class QStackedWidget;

namespace warpbench::gui {

class ConfigChoice;
class LiveBuild;
class LiveFindings;
class LiveInspection;
class LiveKernel;
class LivePressure;
class LiveProfile;
class LiveTrace;
class Navigator;
class SourceFile;

/// Keeps the editor in step with the source file, the linked line and the diagnostics.
class EditorPane : public QWidget {
    Q_OBJECT

public:
    struct Sources {
        SourceFile& source;
        ConfigChoice& config;
        Navigator& navigator;
        const LiveBuild& builds;
        const LiveKernel& kernel;
        const LiveInspection& inspections;
        const LivePressure& pressure;
        const LiveFindings& findings;
        const LiveProfile& profile;
        const LiveTrace& trace;
    };

    explicit EditorPane(const Sources& sources);

    CodeEditor& editor() { return *editor_; }
    EditorTabs& tabs() { return *tabs_; }
    FindBar& findBar() { return *findBar_; }
    const CostMargin& costMargin() const { return *margin_; }
    void showCostMargin(bool shown);
    /// Opens the header of the #include on a line, or else goes to the chosen function.
    void follow(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class UndoHistory : std::uint8_t { keep, clear };

    void connectSource();
    void connectNavigator();
    void connectFindBar();
    void handOverText();
    void takeText(UndoHistory history);
    void showActiveTab();
    void showDiagnostics();
    /// Returns a diagnostic's line in the active tab, or 0 if it has none there.
    int lineOf(const Diagnostic& diagnostic) const;
    void underline(const Diagnostic& diagnostic);
    QString messagesAt(int line) const;

    SourceFile& source_;
    Navigator& navigator_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    CodeEditor* editor_;
    EditorSearch search_;
    FindBar* findBar_;
    CostMargin* margin_;
    QWidget* marginTitles_;
    EditorTabs* tabs_;
    QStackedWidget* stack_;
    std::map<fs::path, CodeEditor::Page> pages_;  ///< The pages of the tabs that are not shown.
    fs::path shownPath_;
    bool holdText_ = false;
};

}  // namespace warpbench::gui
