#include "shell/menus.hpp"

#include "shell/config_bar.hpp"
#include "shell/manual_window.hpp"
#include "shell/menu_builder.hpp"
#include "widgets/icons.hpp"

#include <QMessageBox>
#include <QToolButton>

namespace warpbench::gui {
namespace {

void showAboutBox(MainWindow& window) {
    const QString text = MainWindow::tr(
        "Warpbench %1\nA workbench for tuning CUDA kernels.\n\n"
        "Warpbench is under the GNU General Public License, version 3.");
    QMessageBox::about(&window, MainWindow::tr("About Warpbench"), text.arg(WARPBENCH_VERSION));
}

void addHelpMenu(MainWindow& window) {
    MenuBuilder menu(window, MainWindow::tr("&Help"));
    menu.add(MainWindow::tr("&Manual and tour"), "F1", [&window] { ManualWindow::showPage(window, "tour.md"); });
    menu.add(MainWindow::tr("&Search the manual\u2026"), "Shift+F1", [&window] { ManualWindow::showSearch(window); });
    menu.add(MainWindow::tr("&Keys"), "", [&window] { ManualWindow::showPage(window, "window.md#keys"); });
    menu.add(MainWindow::tr("&About Warpbench"), "", [&window] { showAboutBox(window); });
}

/// The button turns into a stop button while a run is under way.
void addRunButton(QToolBar& bar, const LiveTiming& timing, const ButtonActions& actions) {
    auto* button = new QToolButton;
    button->setObjectName("runButton");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setToolTip(MainWindow::tr("Time the kernel on the GPU (F5), or stop (Shift+F5)"));
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(MainWindow::tr("Stop")) + 50);
    bar.addWidget(button);

    QObject::connect(button, &QToolButton::clicked, &timing, [&timing, actions] {
        QAction* action = timing.isRunning() ? actions.stop : actions.run;
        action->trigger();
    });
    QObject::connect(&timing, &LiveTiming::changed, button, [&timing, button] {
        button->setText(timing.isRunning() ? MainWindow::tr("Stop") : MainWindow::tr("Run"));
        button->setIcon(icon(timing.isRunning() ? "stop" : "run", &Theme::onAccent));
    });
}

void fillConfigBar(MainWindow& window, const ButtonActions& actions) {
    ConfigBar& bar = window.configBar();
    using Yield = ConfigBar::Yield;
    bar.addButton(actions.open, Yield::hides, Qt::ToolButtonIconOnly);
    bar.addButton(actions.save, Yield::hides, Qt::ToolButtonIconOnly);
    bar.addButton(actions.examples, Yield::hides)->setPopupMode(QToolButton::InstantPopup);

    bar.addConfigControls();
    bar.addButton(actions.copyCommand, Yield::hides, Qt::ToolButtonIconOnly);

    bar.addSeparator();
    bar.addButton(actions.pin, Yield::dropsText);
    bar.addButton(actions.profile, Yield::dropsText);
    addRunButton(bar, window.document().timing, actions);
}

}  // namespace

void addMenusAndButtons(MainWindow& window) {
    ButtonActions buttons;
    addFileMenu(window, buttons);
    addEditMenu(window);
    addCodeMenu(window);
    addViewMenu(window);
    addBuildMenu(window, buttons);
    addReadMenu(window);
    QMenu* projectBaselines = makeProjectBaselineMenu(window);
    addCompareMenu(window, buttons, projectBaselines);
    addProjectMenu(window, projectBaselines);
    addSweepMenu(window);
    addProfileMenu(window, buttons);
    addHelpMenu(window);
    fillConfigBar(window, buttons);
}

}  // namespace warpbench::gui
