#include "panels/resources/resource_strip.hpp"
#include "shell/config_bar.hpp"
#include "shell/menu_builder.hpp"
#include "shell/panels.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QStatusBar>

namespace warpbench::gui {
namespace {

void addRunCommands(MenuBuilder& menu, MainWindow& window, ButtonActions& buttons) {
    TimingPanel* panel = window.panels().timing;
    LiveTiming* timing = &window.document().timing;
    LiveProfile* profile = &window.document().profile;

    buttons.run = menu.add(MainWindow::tr("&Run"), "F5", [panel, timing] {
        panel->show();
        panel->raise();
        timing->run();
    });
    buttons.run->setIcon(icon("run"));
    buttons.stop = menu.add(MainWindow::tr("&Stop"), "Shift+F5", [timing, profile] {
        timing->stop();
        profile->stop();
    });
    buttons.stop->setIcon(icon("stop"));
    QAction* always = menu.add(MainWindow::tr("Run &after every build"), "Ctrl+F5",
                               [timing](bool on) { timing->setRunsAfterEveryBuild(on); });
    always->setCheckable(true);
    menu.add(MainWindow::tr("Edit the &launch\u2026"), "Ctrl+Shift+F5", &MainWindow::editLaunch);
    menu.add(MainWindow::tr("Run and save the &outputs\u2026"), "", [panel] {
        panel->reveal();
        panel->saveOutputs();
    });

    const auto showState = [timing, profile, stop = buttons.stop, always] {
        stop->setEnabled(timing->isRunning() || profile->isRunning());
        always->setChecked(timing->runsAfterEveryBuild());
    };
    QObject::connect(timing, &LiveTiming::changed, &window, showState);
    QObject::connect(profile, &LiveProfile::stateChanged, &window, showState);
}

void rebuildWithoutCache(Document& document) {
    // Whatever kept a toolkit from being found may have been mended since.
    const ToolkitSet* toolkits = document.machine.toolkits();
    if (toolkits != nullptr && !toolkits->problems.empty()) document.machine.findToolkits();
    document.builds.rebuild();
    document.clangd.tryAgain();
}

void addFastCompileSwitch(MenuBuilder& menu, MainWindow& window) {
    Machine* machine = &window.document().machine;
    QAction* action = menu.add(MainWindow::tr("Keep the compiler read&y"), "", [&window, machine](bool on) {
        const auto saved = machine->setFastCompile(on);
        if (saved) return;
        emit window.document().requests.failed(sentence(saved.error().message));
        // When the search for toolkits ends, the check mark is set from the stored setting again.
        machine->findToolkits();
    });
    action->setCheckable(true);
    QObject::connect(machine, &Machine::toolkitsChanged, action,
                     [machine, action] { action->setChecked(machine->settings().fast_compile); });
}

void addKernelLock(MenuBuilder& menu, MainWindow& window) {
    KernelChoice* choice = &window.document().kernelChoice;
    QAction* action =
        menu.add(MainWindow::tr("Lock the kern&el"), "Ctrl+Alt+L", [choice](bool on) { choice->setLocked(on); });
    action->setCheckable(true);
    QObject::connect(choice, &KernelChoice::lockChanged, action,
                     [choice, action] { action->setChecked(choice->isLocked()); });
}

/// Returns the message for the status bar.
QString copyNvccCommand(const Document& document) {
    const auto& build = document.builds.latest();
    if (!build || build->nvcc_command.empty())
        return MainWindow::tr("There is no command yet: nothing has been compiled.");

    const QString command = toQt(build->nvcc_command);
    QGuiApplication::clipboard()->setText(command);
    const SourceFile& source = document.source;
    if (source.tabs()[source.compiledTab()].isModified() || !source.snapshot().headers.empty() || source.isUntitled()) {
        return MainWindow::tr(
            "Copied. The command compiles the file on disk, so save first. If you save under a new path, copy the "
            "command again.");
    }
    return MainWindow::tr("Copied: %1").arg(command);
}

}  // namespace

void addBuildMenu(MainWindow& window, ButtonActions& buttons) {
    MenuBuilder menu(window, MainWindow::tr("&Build"));
    addRunCommands(menu, window, buttons);

    menu.addSeparator();
    menu.add(MainWindow::tr("Re&build without the cache"), "Ctrl+B",
             [&window] { rebuildWithoutCache(window.document()); });
    addFastCompileSwitch(menu, window);
    menu.add(MainWindow::tr("&Next problem"), "F8", [&window] { window.panels().problems->goToNext(); });
    menu.add(MainWindow::tr("Edit the &flags"), "Ctrl+L", [&window] { window.configBar().focusFlags(); });
    menu.add(MainWindow::tr("Flags in &use\u2026"), "", &MainWindow::showFlags);
    menu.add(MainWindow::tr("Template &instances\u2026"), "Ctrl+I", &MainWindow::editInstances);
    menu.add(MainWindow::tr("Choose a &kernel"), "Ctrl+K", [&window] { window.strip().picker().showPopup(); });
    addKernelLock(menu, window);
    buttons.copyCommand = menu.add(MainWindow::tr("&Copy the nvcc command"), "Ctrl+Shift+C", [&window] {
        const QString message = copyNvccCommand(window.document());
        window.statusBar()->showMessage(message, 6000);
    });
    buttons.copyCommand->setIcon(icon("terminal"));

    menu.addSeparator();
    menu.add(MainWindow::tr("&Toolkits\u2026"), "", &MainWindow::showToolkits);
    menu.add(MainWindow::tr("&GPU connections\u2026"), "", &MainWindow::showConnections);
}

}  // namespace warpbench::gui
