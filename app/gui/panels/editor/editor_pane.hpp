#pragma once

#include "document/navigator.hpp"
#include "model/diagnostic.hpp"
#include "panels/editor/completer.hpp"
#include "panels/editor/cost_margin.hpp"
#include "panels/editor/editor_search.hpp"
#include "panels/editor/editor_tabs.hpp"
#include "support/files.hpp"
#include "widgets/find_bar.hpp"

class QStackedWidget;

namespace warpbench::gui {

class CodeCommands;
class LiveBuild;
class LiveClangd;
class LiveFindings;
class LiveInspection;
class LiveKernel;
class LivePressure;
class LiveProfile;
class LiveTrace;

/// Keeps the editor in step with the source file, the linked line and the diagnostics.
class EditorPane : public QWidget {
    Q_OBJECT

public:
    struct Sources {
        SourceFile& source;
        ConfigChoice& config;
        Navigator& navigator;
        Requests& requests;
        LiveClangd& clangd;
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
    Completer& completer() { return *completer_; }
    CodeCommands& commands() { return *commands_; }

    /// Opens the header of the #include at the cursor, or else goes to the definition of the name there. Where there is
    /// no name, it goes to the chosen function.
    void follow();
    void goToChosenFunction();
    void showOutline();

    /// Returns where the cursor is, or was left, in an open file.
    Navigator::Spot cursorIn(const fs::path& file) const;
    /// Moves the cursor of a file that has just been opened. A file that was open before keeps its cursor.
    void restoreCursor(const Navigator::Spot& spot);

signals:
    /// The cursor has moved within a tab.
    void cursorMoved();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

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
    void showTooltip(QPoint at);
    void showSkippedLines();
    void createHeader(const fs::path& path);

    SourceFile& source_;
    Navigator& navigator_;
    Requests& requests_;
    LiveClangd& clangd_;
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
    Completer* completer_;
    CodeCommands* commands_ = nullptr;
    std::map<fs::path, CodeEditor::Page> pages_;  ///< The pages of the tabs that are not shown.
    fs::path shownPath_;
    bool isPageNew_ = false;
    /// Scintilla also reports a cursor change when a page is merely shown. Only a caret that differs from this offset
    /// has really moved.
    long knownCaret_ = 0;
    bool holdText_ = false;  ///< The editor is being filled, so its changes are not handed to `SourceFile`.
    /// This number grows whenever a tooltip is asked for or no longer wanted, so that a late answer can be dropped.
    std::uint64_t tooltips_ = 0;
};

}  // namespace warpbench::gui
