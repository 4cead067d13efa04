#include "panels/editor/code_editor.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/menu_builder.hpp"
#include "shell/panels.hpp"
#include "widgets/find_bar.hpp"
#include "widgets/icons.hpp"

#include <QApplication>
#include <QInputDialog>

namespace warpbench::gui {
namespace {

/// Calls the slot of that name on the editor, text field or listing that has the keyboard.
void callOnFocusedWidget(const char* slot) {
    QWidget* widget = QApplication::focusWidget();
    if (widget == nullptr) return;
    const bool hasSlot = widget->metaObject()->indexOfMethod(QByteArray(slot) + "()") >= 0;
    if (hasSlot) QMetaObject::invokeMethod(widget, slot);
}

FindBar& currentFindBar(MainWindow& window) {
    if (ListingPanel* listing = focusedListing(window)) return listing->findBar();
    return window.editorPane().findBar();
}

void askForLine(MainWindow& window) {
    const CodeEditor& editor = window.editorPane().editor();
    bool accepted = false;
    const int line = QInputDialog::getInt(&window, MainWindow::tr("Go to line"),
                                          MainWindow::tr("Line (1 to %1)").arg(editor.lines()), editor.currentLine(), 1,
                                          editor.lines(), 1, &accepted);
    if (accepted) emit window.document().navigator.editRequested(line, 0);
}

}  // namespace

void addEditMenu(MainWindow& window) {
    MenuBuilder menu(window, MainWindow::tr("&Edit"));
    CodeEditor* editor = &window.editorPane().editor();
    menu.add(MainWindow::tr("&Undo"), "Ctrl+Z", [editor] { editor->undo(); });
    menu.add(MainWindow::tr("&Redo"), "Ctrl+Shift+Z", [editor] { editor->redo(); });

    menu.addSeparator();
    menu.add(MainWindow::tr("Cu&t"), "Ctrl+X", [] { callOnFocusedWidget("cut"); });
    menu.add(MainWindow::tr("&Copy"), "Ctrl+C", [] { callOnFocusedWidget("copy"); });
    menu.add(MainWindow::tr("&Paste"), "Ctrl+V", [] { callOnFocusedWidget("paste"); });
    menu.add(MainWindow::tr("Select &all"), "Ctrl+A", [] { callOnFocusedWidget("selectAll"); });

    menu.addSeparator();
    QAction* find = menu.add(MainWindow::tr("&Find\u2026"), "Ctrl+F", [&window] { currentFindBar(window).openFind(); });
    find->setIcon(icon("search"));
    menu.add(MainWindow::tr("Find &next"), "F3", [&window] { currentFindBar(window).step(SearchStep::next); });
    menu.add(MainWindow::tr("Find pre&vious"), "Shift+F3",
             [&window] { currentFindBar(window).step(SearchStep::previous); });
    menu.add(MainWindow::tr("R&eplace\u2026"), "Ctrl+H", [&window] { window.editorPane().findBar().openReplace(); });
    menu.add(MainWindow::tr("&Go to line\u2026"), "Ctrl+G", [&window] { askForLine(window); });

    menu.addSeparator();
    // These change the source, which must not happen unseen while the user types somewhere else.
    menu.add(MainWindow::tr("Toggle co&mment"), "Ctrl+/", [&window, editor] {
        if (window.focusWidget() == editor) editor->toggleComment();
    });
    menu.add(MainWindow::tr("&Duplicate the line or selection"), "Ctrl+D", [&window, editor] {
        if (window.focusWidget() == editor) editor->inOneStep([editor] { editor->send(Sci::SCI_SELECTIONDUPLICATE); });
    });
    menu.add(MainWindow::tr("Move l&ines up"), "Alt+Up", [&window, editor] {
        if (window.focusWidget() == editor) editor->moveLines(CodeEditor::Side::above);
    });
    menu.add(MainWindow::tr("Move lines do&wn"), "Alt+Down", [&window, editor] {
        if (window.focusWidget() == editor) editor->moveLines(CodeEditor::Side::below);
    });
    menu.add(MainWindow::tr("Go to matching &brace"), "Ctrl+M", [editor] { editor->moveToMatchingBrace(); });
    menu.add(MainWindow::tr("Fo&ld or unfold all"), "Ctrl+Shift+M", [editor] { editor->foldAll(); });
}

}  // namespace warpbench::gui
