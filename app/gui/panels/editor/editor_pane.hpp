#pragma once

#include "editor/cost_margin.hpp"
#include "editor/editor_search.hpp"
#include "editor/editor_tabs.hpp"
#include "widgets/find_bar.hpp"

class QStackedWidget;

namespace warpbench::gui {

/// Ties the editor to the document: the text both ways, the linked line, and the diagnostics.
class EditorPane : public QWidget {
    Q_OBJECT

public:
    explicit EditorPane(Document& document);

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
    void handOverText();
    void takeText(void (CodeEditor::*how)(std::string_view));
    void showActiveTab();
    void showDiagnostics();
    /// 0 if it has none in the active tab.
    int lineOf(const Diagnostic& diagnostic) const;
    void underline(const Diagnostic& diagnostic);
    QString messagesAt(int line) const;

    Document& document_;
    CodeEditor* editor_;
    EditorSearch search_;
    FindBar* findBar_;
    CostMargin* margin_;
    QWidget* marginTitles_;
    EditorTabs* tabs_;
    QStackedWidget* stack_;
    std::map<fs::path, CodeEditor::Page> pages_;  ///< of the tabs that are not shown
    fs::path shownPath_;
    bool holdText_ = false;
};

}  // namespace warpbench::gui
