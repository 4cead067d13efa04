#include "logs/log_window.hpp"
#include "panels/editor/editor_pane.hpp"
#include "shell/examples.hpp"
#include "shell/menu_builder.hpp"
#include "shell/program_commands.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QClipboard>
#include <QGuiApplication>

namespace warpbench::gui {
namespace {

void listRecentFiles(QMenu& menu, MainWindow& window) {
    FileCommands* files = &window.files();
    menu.clear();
    for (const QString& path : window.settings().recentFiles())
        menu.addAction(menuText(path), files, [files, path] { files->open(path); });
    if (!menu.isEmpty() && !window.settings().recentFolders().isEmpty()) menu.addSeparator();
    for (const QString& path : window.settings().recentFolders())
        menu.addAction(icon("open"), menuText(path), files, [files, path] { files->open(path); });
    if (menu.isEmpty()) menu.addAction(MainWindow::tr("No files yet"))->setEnabled(false);
}

void chooseNextTab(SourceFile& source) {
    source.choose((source.activeTab() + 1) % source.tabs().size());
}

void choosePreviousTab(SourceFile& source) {
    const std::size_t tabCount = source.tabs().size();
    source.choose((source.activeTab() + tabCount - 1) % tabCount);
}

}  // namespace

void addFileMenu(MainWindow& window, ButtonActions& buttons) {
    MenuBuilder menu(window, MainWindow::tr("&File"));
    FileCommands* files = &window.files();
    SourceFile* source = &window.document().source;

    menu.add(MainWindow::tr("&New"), "Ctrl+N", [source] { source->openNew(); })->setIcon(icon("new"));
    buttons.open = menu.add(MainWindow::tr("&Open\u2026"), "Ctrl+O", [files] { files->chooseAndOpen(); });
    buttons.open->setIcon(icon("open"));
    menu.add(MainWindow::tr("Open fol&der\u2026"), "Ctrl+Alt+Shift+O", [files] { files->chooseAndOpenFolder(); });
    QMenu* recent = menu.qtMenu()->addMenu(MainWindow::tr("Open &recent"));
    QObject::connect(recent, &QMenu::aboutToShow, &window, [recent, &window] { listRecentFiles(*recent, window); });
    QMenu* examples = menu.qtMenu()->addMenu(icon("examples"), MainWindow::tr("&Examples"));
    addExamples(*examples, window);
    buttons.examples = examples->menuAction();
    menu.add(MainWindow::tr("Compiler &logs\u2026"), "Ctrl+Shift+L", [&window] { window.showLogs(); });
    menu.add(MainWindow::tr("&Paste a compiler log"), "Ctrl+Shift+V",
             [&window] { window.showLogs().nextPane().setText(QGuiApplication::clipboard()->text()); });

    menu.addSeparator();
    addProgramCommands(menu, window);

    menu.addSeparator();
    menu.add(MainWindow::tr("Open a &header"), "Ctrl+Shift+O",
             [&window] { window.editorPane().tabs().openHeaderMenu(); });
    menu.add(MainWindow::tr("Next &tab"), "Ctrl+PgDown; Ctrl+Tab", [source] { chooseNextTab(*source); });
    menu.add(MainWindow::tr("Pre&vious tab"), "Ctrl+PgUp; Ctrl+Shift+Tab", [source] { choosePreviousTab(*source); });
    menu.add(MainWindow::tr("&Close the tab"), "Ctrl+W", [files, source] { files->close(source->activeTab()); });

    menu.addSeparator();
    buttons.save = menu.add(MainWindow::tr("&Save"), "Ctrl+S", [files] { files->save(); });
    buttons.save->setIcon(icon("save"));
    menu.add(MainWindow::tr("Save &as\u2026"), "Ctrl+Shift+S", [files] { files->saveAs(); });
    menu.add(MainWindow::tr("Save all"), "Ctrl+Alt+S", [files] { files->saveAll(); });

    menu.addSeparator();
    menu.add(MainWindow::tr("Pre&ferences\u2026"), "Ctrl+,", &MainWindow::showPreferences);
    menu.add(MainWindow::tr("&Quit"), "Ctrl+Q", &QWidget::close);
}

}  // namespace warpbench::gui
