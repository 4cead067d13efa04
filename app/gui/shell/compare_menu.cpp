#include "dialogs/revision_dialog.hpp"
#include "panels/compare/diff_viewer.hpp"
#include "panels/resources/resource_strip.hpp"
#include "report/build/text_report.hpp"
#include "shell/menu_builder.hpp"
#include "shell/panels.hpp"
#include "shell/source_memory.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QClipboard>
#include <QDir>
#include <QFileDialog>
#include <QGuiApplication>
#include <QStatusBar>

namespace warpbench::gui {
namespace {

constexpr std::size_t mostKernelsInMenu = 30;

QString startFolderFor(const SourceFile& source) {
    return source.isUntitled() ? QString() : pathText(source.snapshot().path.parent_path());
}

void listOtherKernels(QMenu& menu, MainWindow& window) {
    const auto& build = window.document().builds.shown();
    const Function* chosen = window.document().kernel.function();
    LiveBaseline* baseline = &window.document().baseline;
    menu.clear();

    if (chosen != nullptr && build->kernels.size() > mostKernelsInMenu) {
        menu.addAction(MainWindow::tr("Use this kernel as the baseline, and choose another\u2026"), &window,
                       [&window, baseline, kernel = *chosen] {
                           baseline->choose(AnotherKernel{kernel});
                           window.strip().picker().showPopup();
                       });
        return;
    }
    if (build) {
        for (const Function& kernel : build->kernels) {
            if (&kernel == chosen) continue;
            menu.addAction(menuText(toQt(kernel.label)), &window,
                           [baseline, kernel] { baseline->choose(AnotherKernel{kernel}); });
        }
    }
    if (menu.isEmpty()) menu.addAction(MainWindow::tr("This file has no other kernel"))->setEnabled(false);
}

void askForBaselineFile(MainWindow& window) {
    const QString kinds = MainWindow::tr(
        "Sources and compiled files (*.cu *.cuh *.ptx *.cubin *.fatbin *.o *.a *.so *.so.*);;"
        "All files (*)");
    const QString path = QFileDialog::getOpenFileName(&window, MainWindow::tr("Compare with"),
                                                      startFolderFor(window.document().source), kinds);
    if (!path.isEmpty()) window.document().baseline.choose(AnotherFile{absolute_path(toPath(path))});
}

void askForRevisionOfFile(MainWindow& window) {
    Document& document = window.document();
    const auto check = [path = document.source.snapshot().path, isUntitled = document.source.isUntitled(),
                        live = document.builds.request()](const std::string& name,
                                                          const std::stop_token& stop) -> Result<> {
        if (isUntitled)
            return fail(ErrorKind::bad_input, "{} has not been saved, so it is not in any git revision",
                        path.filename().string());
        WB_TRY(git, Git::open(path.parent_path(), stop));
        WB_CHECK(git.commit_named(name, stop));
        // Without a good build there is no config to find the file with, and the Compare panel reports it later.
        if (live) WB_CHECK(RevisionSource::find(name, *live, stop));
        return {};
    };
    auto* dialog = new RevisionDialog(document.source.name(), check, &window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &RevisionDialog::chosen, &window,
                     [&document](const std::string& name) { document.baseline.choose(GitRevision{name}); });
    dialog->open();
}

/// Makes the menu of baselines, which the Compare panel shows too.
QMenu* makeBaselineMenu(MainWindow& window, ButtonActions& buttons) {
    auto* baselines = new QMenu(&window);
    MenuBuilder menu(window, *baselines);
    Panels* panels = &window.panels();
    LiveBaseline* baseline = &window.document().baseline;

    buttons.pin =
        menu.add(MainWindow::tr("&Pin this build as the baseline"), "Ctrl+P", [baseline] { baseline->pin(); });
    buttons.pin->setIcon(icon("pin"));
    buttons.pin->setIconText(MainWindow::tr("Pin"));
    menu.add(MainWindow::tr("With a second &config (toolkit, target, flags)"), "Ctrl+Alt+P", [baseline, panels] {
        baseline->chooseSecondConfig();
        panels->compare->focusBaselineFlags();
    });
    QMenu* kernels = baselines->addMenu(MainWindow::tr("With another &kernel of this file"));
    QObject::connect(kernels, &QMenu::aboutToShow, &window, [kernels, &window] { listOtherKernels(*kernels, window); });
    menu.add(MainWindow::tr("With another &file\u2026"), "", [&window] { askForBaselineFile(window); });
    menu.add(MainWindow::tr("With the file at HEA&D"), "Ctrl+Shift+G",
             [baseline] { baseline->choose(GitRevision{"HEAD"}); });
    menu.add(MainWindow::tr("With a &git revision\u2026"), "", [&window] { askForRevisionOfFile(window); });
    menu.add(MainWindow::tr("With an earlier build, from &History"), "", [panels] { panels->history->reveal(); });

    QAction* clear = menu.add(MainWindow::tr("&No baseline"), "", [baseline] { baseline->choose({}); });
    clear->setEnabled(false);
    QObject::connect(baseline, &LiveBaseline::choiceChanged, &window, [&window, panels, baseline, clear] {
        clear->setEnabled(baseline->isSet());
        if (baseline->isSet() && !window.memory().isRestoring()) Panels::present(panels->compare);
    });
    return baselines;
}

void toggleSearchForCauses(LiveComparison& comparison) {
    if (comparison.isFindingCauses()) {
        comparison.cancelCauses();
    } else {
        comparison.findCauses();
    }
}

void saveComparisonAsMarkdown(MainWindow& window) {
    const QString markdown = window.panels().compare->markdown();
    const QString proposed = QDir(startFolderFor(window.document().source)).filePath("comparison.md");
    const QString path = QFileDialog::getSaveFileName(&window, MainWindow::tr("Save the comparison"), proposed,
                                                      MainWindow::tr("Markdown (*.md)"));
    if (path.isEmpty()) return;

    const auto written = write_file(toPath(path), markdown.toStdString());
    if (!written) window.announce(sentence(written.error().message));
}

/// Returns the commands that get a button in the Compare panel.
QList<QAction*> addComparisonCommands(MenuBuilder& menu, MainWindow& window) {
    ComparePanel* panel = window.panels().compare;
    LiveComparison* comparison = &window.document().comparison;
    const LiveKernel* kernel = &window.document().kernel;

    QAction* swap =
        menu.add(MainWindow::tr("&Swap the sides"), "Ctrl+Shift+X", [comparison] { comparison->swapSides(); });
    swap->setIcon(icon("swap"));
    QAction* next =
        menu.add(MainWindow::tr("N&ext change"), "F6", [panel] { panel->goToChange(DiffViewer::Direction::next); });
    next->setIcon(icon("down"));
    QAction* previous = menu.add(MainWindow::tr("Pre&vious change"), "Shift+F6",
                                 [panel] { panel->goToChange(DiffViewer::Direction::previous); });
    previous->setIcon(icon("up"));
    QAction* renames = menu.add(MainWindow::tr("Hide &register renames"), "Ctrl+R",
                                [panel](bool hide) { panel->setFolds({hide, panel->folds().context}); });
    renames->setIcon(icon("rename"));
    QAction* folds = menu.add(MainWindow::tr("Fo&ld equal lines"), "", [panel](bool on) {
        panel->setFolds({panel->folds().hide_renames, on ? FoldOptions().context : std::nullopt});
    });
    for (QAction* toggle : {renames, folds}) {
        toggle->setCheckable(true);
        toggle->setChecked(true);
        toggle->setIconVisibleInMenu(false);
    }
    QAction* causes = menu.add(MainWindow::tr("Stop looking for the ca&use"), "",
                               [comparison] { toggleSearchForCauses(*comparison); });

    menu.addSeparator();
    QAction* copy = menu.add(MainWindow::tr("Copy as &Markdown"), "Ctrl+E", [&window, panel] {
        QGuiApplication::clipboard()->setText(panel->markdown());
        window.statusBar()->showMessage(MainWindow::tr("Copied the comparison as Markdown."), 4000);
    });
    copy->setIcon(icon("copy"));
    QAction* save =
        menu.add(MainWindow::tr("S&ave as Markdown\u2026"), "", [&window] { saveComparisonAsMarkdown(window); });

    const auto showState = [=] {
        const auto& compared = comparison->comparison();
        for (QAction* action : {swap, next, previous, renames, copy, save})
            action->setEnabled(compared && kernel->function() != nullptr);
        causes->setEnabled(compared && !compared->causes_are_known);
        causes->setText(comparison->isFindingCauses() ? MainWindow::tr("Stop looking for the ca&use")
                                                      : MainWindow::tr("Look for the ca&use"));
    };
    QObject::connect(comparison, &LiveComparison::changed, &window, showState);
    QObject::connect(comparison, &LiveComparison::stateChanged, &window, showState);
    showState();
    return {swap, previous, next, renames, copy};
}

}  // namespace

void addCompareMenu(MainWindow& window, ButtonActions& buttons, QMenu* projectBaselines) {
    MenuBuilder menu(window, MainWindow::tr("&Compare"));
    QMenu* baselines = makeBaselineMenu(window, buttons);
    menu.qtMenu()->addActions(baselines->actions());

    menu.addSeparator();
    menu.qtMenu()->addActions(projectBaselines->actions());

    menu.addSeparator();
    const QList<QAction*> panelButtons = addComparisonCommands(menu, window);
    window.panels().compare->addControls(baselines, panelButtons);
}

}  // namespace warpbench::gui
