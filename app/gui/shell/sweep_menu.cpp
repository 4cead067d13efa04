#include "shell/menu_builder.hpp"
#include "shell/panels.hpp"

namespace warpbench::gui {
namespace {

SweepPanel& presentedSweepPanel(MainWindow& window) {
    Panels& panels = window.panels();
    Panels::present(panels.sweep);
    return *panels.sweep;
}

}  // namespace

void addSweepMenu(MainWindow& window) {
    MenuBuilder menu(window, MainWindow::tr("&Sweep"));
    menu.add(MainWindow::tr("All &targets"), "Ctrl+T", [&window] { presentedSweepPanel(window).sweepAllTargets(); });
    menu.add(MainWindow::tr("&Set up\u2026"), "Ctrl+Shift+T", [&window] { presentedSweepPanel(window).editSweep(); });
    menu.add(MainWindow::tr("T&une"), "Ctrl+Alt+U", [&window] { presentedSweepPanel(window).tune(); });
    menu.add(MainWindow::tr("St&op"), "", [&window] { window.document().sweep.stop(); });

    menu.addSeparator();
    menu.add(MainWindow::tr("&Add results from a file\u2026"), "",
             [&window] { presentedSweepPanel(window).askForResults(); });
    menu.add(MainWindow::tr("&Export\u2026"), "", [&window] { presentedSweepPanel(window).askWhereToExport(); });
}

}  // namespace warpbench::gui
