#include "driven_window.hpp"

#include "panels/editor/editor_pane.hpp"
#include "shell/panels.hpp"
#include "widgets/strings.hpp"

#include <QApplication>
#include <QScrollBar>
#include <QTest>

namespace warpbench::bench {

using namespace std::chrono_literals;

DrivenWindow::DrivenWindow(const fs::path& source) {
    heartbeat_.setTimerType(Qt::PreciseTimer);
    QObject::connect(&heartbeat_, &QTimer::timeout, [this] {
        const auto now = Clock::now();
        longestStall_ = std::max<Milliseconds>(longestStall_, now - std::exchange(lastBeat_, now));
    });
    heartbeat_.start(1);
    window_.start(gui::pathText(source));
    window_.setWindowState(Qt::WindowNoState);
    window_.resize(1366, 740);
    window_.show();
    awaitInstructions();
}

void DrivenWindow::runUntil(const std::function<bool()>& condition) {
    while (!condition()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    // Painting is a posted event.
    QApplication::processEvents();
}

void DrivenWindow::idle(std::chrono::milliseconds time) {
    runUntil([end = Clock::now() + time] { return Clock::now() >= end; });
}

void DrivenWindow::goToHeader(const fs::path& header, const std::string& kernel) {
    require(document().source.openHeader(header, gui::SourceFile::Access::edit));
    for (const Function& each : document().builds.shown()->kernels) {
        if (each.short_name.starts_with(kernel)) document().kernelChoice.choose(each);
    }
}

void DrivenWindow::setSeed(int seed) {
    gui::CodeEditor& editor = window_.editorPane().editor();
    const auto at = static_cast<long>(document().source.active().content.text.find("SEED ")) + 5;
    editor.send(QsciScintillaBase::SCI_SETSEL, at, at + 4);
    editor.replaceSelectedText(QString::number(seed));
}

void DrivenWindow::undo() {
    window_.editorPane().editor().undo();
}

void DrivenWindow::reopen() {
    require(document().source.open(fs::path(document().source.snapshot().path)));
}

void DrivenWindow::type(const QString& keys, std::chrono::milliseconds gap) {
    gui::CodeEditor& editor = window_.editorPane().editor();
    editor.goTo(1);
    QTest::keyClick(&editor, Qt::Key_End);
    for (const QChar key : keys) {
        idle(gap);
        QTest::keyClicks(&editor, key);
    }
}

void DrivenWindow::scrollListingsAndEditor() {
    constexpr int steps = 50;
    for (const QAbstractScrollArea* area :
         std::initializer_list<QAbstractScrollArea*>{&window_.panels().sass->view(), &window_.editorPane().editor()}) {
        for (int step = steps; step >= 0; --step) {
            area->verticalScrollBar()->setValue(area->verticalScrollBar()->maximum() * step / steps);
            idle(16ms);
        }
    }
}

bool DrivenWindow::isOfTheText(const std::shared_ptr<const Build>& build) {
    const gui::LiveBuild& builds = document().builds;
    if (!builds.isBuilding() && builds.hasFailed()) throw std::runtime_error(builds.diagnostics().at(0).message);
    const Snapshot& now = document().source.snapshot();
    return build && build->snapshot.text == now.text && build->snapshot.headers == now.headers;
}

void DrivenWindow::awaitRegisters() {
    runUntil([this] {
        const gui::LiveProvisional::Kernel* provisional = document().provisional.kernel();
        return isOfTheText(provisional != nullptr ? provisional->build : document().builds.shown());
    });
}

void DrivenWindow::awaitConfirmation() {
    runUntil([this] { return isOfTheText(document().builds.shown()); });
}

void DrivenWindow::awaitTrace() {
    runUntil([this] {
        const auto traced = document().trace.chosen();
        return traced && isOfTheText(traced->build) && isOfTheText(document().findings.build());
    });
}

void DrivenWindow::awaitInstructions() {
    awaitRegisters();
    const gui::LiveInspection& inspections = document().inspections;
    runUntil([&] {
        const gui::LiveProvisional::Inspected* provisional = document().provisional.inspected();
        return (provisional != nullptr && isOfTheText(provisional->kernel->build)) ||
               (inspections.preview() && isOfTheText(inspections.preview()->build)) ||
               (inspections.current() && isOfTheText(inspections.current()->build));
    });
    if (window_.panels().sass->view().content().rows().empty()) throw std::runtime_error("there is no SASS on screen");
}

void DrivenWindow::settle() {
    const gui::Document& all = document();
    runUntil([&] {
        return !all.builds.isBuilding() && !all.inspections.isDisassembling() && !all.builds.isPreparing() &&
               !all.provisional.isPreparing() && !all.pressure.isCounting() && !all.trace.isTracing();
    });
}

}  // namespace warpbench::bench
