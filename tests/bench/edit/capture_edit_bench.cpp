// Usage: warpbench-capture-edit-bench FOLDER
// FOLDER holds photos.cu and the program that was built from it. This captures the slowest kernel in the window, and
// prints the seconds from each of some edits to its checked verdict against the program's own code. It needs a GPU.

#include "driven_window.hpp"
#include "support/text.hpp"

#include <QApplication>
#include <QTemporaryDir>
#include <cstdio>

namespace warpbench::bench {
namespace {

void timeEdits(const fs::path& folder) {
    constexpr int edits = 7;
    DrivenWindow window(folder / "photos.cu");
    gui::Document& document = window.document();
    const auto finishProgram = [&] {
        DrivenWindow::runUntil([&] { return !document.program.isRunning() && !document.timing.isRunning(); });
        if (const auto& error = document.program.error()) throw std::runtime_error(error->message);
    };
    DrivenWindow::runUntil([&] { return document.machine.gpu().has_value(); });
    document.program.survey({{"./photos"}, folder}, gui::LiveProgram::AfterCapture::runOn);
    finishProgram();
    const SurveyedKernel slowest = document.program.run().value().kernels.at(0);
    document.program.capture(slowest, slowest.shapes.front().shape);
    finishProgram();

    const std::string mended = replace_all(replace_all(window.text(), "int y = blockIdx.x", "int x = blockIdx.x"),
                                           "int x = blockIdx.y", "int y = blockIdx.y");
    for (int edit = 1; edit <= edits; ++edit) {
        window.settle();
        DrivenWindow::idle(std::chrono::milliseconds(500));
        const auto earlier = document.timing.outcome();
        const auto start = Clock::now();
        // Each edit gives code that no cache has seen.
        document.source.replaceText(document.source.compiledTab(),
                                    replace_all(mended, "y >= side)", fmt::format("y >= side || y < -{})", edit)));
        document.timing.run();
        DrivenWindow::runUntil([&] { return document.timing.outcome() != earlier || !document.timing.isRunning(); });
        const std::chrono::duration<double> taken = Clock::now() - start;
        const auto outcome = document.timing.outcome();
        if (!outcome || document.timing.isOutOfDate() ||
            outcome->timing.verdict(outcome->timing.rounds.front()) != SpeedVerdict::faster)
            throw std::runtime_error("the edit was not found to be right and faster");
        fmt::print("{}\n", taken.count());
        finishProgram();
    }
    document.recovery.abandonChanges();
}

}  // namespace
}  // namespace warpbench::bench

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("Usage: warpbench-capture-edit-bench FOLDER");
    const QTemporaryDir own;
    qputenv("XDG_CONFIG_HOME", own.filePath("config").toLocal8Bit());
    qputenv("XDG_DATA_HOME", own.filePath("data").toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    warpbench::bench::timeEdits(warpbench::absolute_path(argv[1]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
