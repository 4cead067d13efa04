#include "shell/program_commands.hpp"

#include "dialogs/program_dialog.hpp"
#include "launch/captured_launch.hpp"
#include "names/names.hpp"
#include "shell/menu_builder.hpp"
#include "shell/notices.hpp"
#include "shell/panels.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

namespace warpbench::gui {
namespace {

void askForProgram(MainWindow& window) {
    using Key = WindowSettings::Key;
    const WindowSettings& settings = window.settings();
    const ProgramDialog::Fields last{settings.value(Key::program).toString(),
                                     settings.value(Key::programFolder).toString(),
                                     settings.value(Key::endsProgram).toBool()};
    auto* dialog = new ProgramDialog(last, window.document().machine.gpuChoice().connection, &window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, &window, [&window, dialog] {
        const ProgramDialog::Fields fields = dialog->fields();
        window.settings().setValue(Key::program, fields.command);
        window.settings().setValue(Key::programFolder, fields.folder);
        window.settings().setValue(Key::endsProgram, fields.endsAfterCapture);
        using After = LiveProgram::AfterCapture;
        window.document().program.survey(dialog->program().value(),
                                         fields.endsAfterCapture ? After::end : After::runOn);
        window.panels().revealWithRoom(window.panels().program);
    });
    dialog->open();
}

/// Gives the open source the captured launch, and makes the program's own kernel the baseline.
Result<> setUpCapturedSource(Document& document, const CaptureResult& result) {
    SourceFile& source = document.source;
    for (const std::string& instance : result.source->instances) source.tryInstance(instance);
    if (result.source->line > 0) document.navigator.jumpTo({result.source->source, result.source->line});
    document.baseline.choose(AnotherFile{result.outcome.path});
    WB_TRY(launch, launch_of_capture(result.outcome.path));
    document.launch.setLaunch(launch.name);
    // If this launch was captured before, the user's changes to it are kept. Only the capture's path is replaced, since
    // the earlier one may have been in another folder.
    if (const auto earlier = source.project().launch(launch.name)) {
        if ((*earlier)->capture_path() == launch.capture_path()) return {};
        launch = **earlier;
        launch.capture = result.outcome.path;
    }
    return source.editProject(
        [&](std::string text) { return with_launch(std::move(text), source.project().path, {launch}); });
}

/// Opens the kernel's source, or else the capture itself, and times the launch.
void openCapture(MainWindow& window) {
    Document& document = window.document();
    const CaptureResult result = document.program.captured().value();
    auto opened = document.source.compile(result.source ? result.source->source : result.outcome.path);
    if (opened && result.source) opened = setUpCapturedSource(document, result);
    if (!opened) window.notices().announceForThisSource(sentence(opened.error().message));
    document.kernelChoice.choose(named_function(result.outcome.capture.kernel));
    // If the replay failed, the launch may have faulted, so it is not run again unless the user asks.
    if (result.outcome.replay) document.timing.run();
}

void swapChosenKernel(MainWindow& window) {
    Document& document = window.document();
    const Function* kernel = document.kernel.kernel();
    const auto plan = document.plan.plan();
    if (kernel == nullptr || document.builds.isBuilding() || document.builds.isStale() || !plan) {
        window.notices().announceForThisSource(
            plan ? MainWindow::tr("The kernel cannot be swapped in until the source in the editor has been built.")
                 : sentence(plan.error().message));
        return;
    }
    KernelToTime replacement{
        document.builds.toolkit(), document.builds.shown(), {.name = "swap", .kernel = kernel->name}};
    if (*plan && !(*plan)->first.spec.capture.empty()) replacement = (*plan)->first;
    document.program.swap(replacement);
    Panels::present(window.panels().program);
}

}  // namespace

void addProgramCommands(MenuBuilder& menu, MainWindow& window) {
    LiveProgram* program = &window.document().program;
    QAction* run = menu.add(MainWindow::tr("Run a pro&gram\u2026"), "Ctrl+Alt+R", [&window] { askForProgram(window); });
    QAction* swap = menu.add(MainWindow::tr("S&wap this kernel into the program"), "Ctrl+Alt+W",
                             [&window] { swapChosenKernel(window); });
    QAction* stop = menu.add(MainWindow::tr("Stop the progra&m"), "", [program] { program->stop(); });
    run->setIcon(icon("terminal"));
    swap->setIcon(icon("swap"));
    swap->setIconText(MainWindow::tr("Swap this kernel in"));
    stop->setIcon(icon("stop"));
    stop->setIconText(MainWindow::tr("Stop"));
    const auto showState = [program, run, swap, stop] {
        run->setEnabled(!program->isRunning());
        swap->setEnabled(!program->isRunning() && program->run());
        stop->setEnabled(program->isRunning());
    };
    showState();
    window.panels().program->addControls({swap, run, stop});
    QObject::connect(program, &LiveProgram::changed, &window, showState);
    QObject::connect(program, &LiveProgram::captureMade, &window, [&window] { openCapture(window); });
    QObject::connect(&window.document().requests, &Requests::programRequested, run, &QAction::trigger);
}

}  // namespace warpbench::gui
