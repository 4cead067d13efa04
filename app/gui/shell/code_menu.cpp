#include "panels/editor/code_commands.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/menu_builder.hpp"

namespace warpbench::gui {

void addCodeMenu(MainWindow& window) {
    MenuBuilder menu(window, MainWindow::tr("C&ode"));
    EditorPane* pane = &window.editorPane();
    CodeCommands* commands = &pane->commands();
    Navigator* navigator = &window.document().navigator;
    // The editor takes the keyboard first, so that a command is never carried out unseen.
    const auto add = [&](const QString& text, const char* keys, const std::function<void()>& command) {
        QAction* action = menu.add(text, keys, [pane, command] {
            pane->setFocus();
            if (pane->editor().isVisible()) command();
        });
        pane->editor().addAction(action);
        return action;
    };
    // The listings use these keys too. So the Read menu owns the shortcuts, and these entries only show them.
    const auto addSharedKey = [&](const QString& text, const char* keys, const std::function<void()>& command) {
        add(text + '\t' + keys, "", command);
    };

    addSharedKey(MainWindow::tr("Go to the &definition"), "F12", [pane] { pane->follow(); });
    addSharedKey(MainWindow::tr("Find &references"), "Shift+F12", [commands] { commands->findReferences(); });
    addSharedKey(MainWindow::tr("Go &back"), "Alt+Left", [navigator] { navigator->goBack(); });
    addSharedKey(MainWindow::tr("Go for&ward"), "Alt+Right", [navigator] { navigator->goForward(); });
    add(MainWindow::tr("&Outline\u2026"), "Ctrl+Alt+O", [pane] { pane->showOutline(); });
    add(MainWindow::tr("Go to the chosen &kernel"), "Ctrl+Alt+K", [pane] { pane->goToChosenFunction(); });

    menu.addSeparator();
    add(MainWindow::tr("&Complete"), "Ctrl+Space", [pane] { pane->completer().complete(); });
    add(MainWindow::tr("Show the &parameters"), "Ctrl+Shift+Space", [commands] { commands->showParameters(); });
    add(MainWindow::tr("Show the &type and value"), "Ctrl+Alt+I", [commands] { commands->describe(); });

    menu.addSeparator();
    add(MainWindow::tr("Re&name\u2026"), "F2", [commands] { commands->rename(); });
    add(MainWindow::tr("&Format"), "Ctrl+Shift+I", [commands] { commands->format(); });
}

}  // namespace warpbench::gui
