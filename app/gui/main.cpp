#include "shell/examples.hpp"
#include "shell/main_window.hpp"
#include "support/environment.hpp"
#include "support/interrupt.hpp"

#include <QApplication>
#include <cstdio>
#include <stop_token>
#include <string_view>

namespace {

constexpr const char* usage =
    "Usage: warpbench [FILE | FOLDER | --example=NAME]\n\n"
    "Opens a source (.cu, .cuh, .ptx), a project file, a compiled file or a compiler's log. Without FILE\n"
    "it opens the last file, or at first the gemv example. A folder or a compile_commands.json opens as a\n"
    "project, with a table of all its kernels.\nwarpbench-cli does the same work without a window.\n";

bool hasDisplay() {
    using warpbench::environment_variable;
    return environment_variable("DISPLAY") || environment_variable("WAYLAND_DISPLAY") ||
           environment_variable("QT_QPA_PLATFORM");
}

}  // namespace

int main(int argc, char** argv) {
    // These cases come before QApplication, which aborts when there is no display.
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--help" || first == "-h") {
        std::fputs(usage, stdout);
        return 0;
    }
    if (first == "--version") {
        std::fputs("warpbench " WARPBENCH_VERSION "\n", stdout);
        return 0;
    }
    if (!hasDisplay()) {
        std::fputs("warpbench: there is no display (DISPLAY and WAYLAND_DISPLAY are unset); use warpbench-cli\n",
                   stderr);
        return 3;
    }

    const auto interrupted = warpbench::stop_on_interrupt();
    QApplication application(argc, argv);
    QApplication::setApplicationName("Warpbench");
    QApplication::setDesktopFileName("warpbench");
    const QStringList arguments = QApplication::arguments().mid(1);
    const QString argument = arguments.value(0);
    const QString example = argument.startsWith("--example=") ? argument.section('=', 1) : QString();
    const bool isExample = warpbench::gui::exampleNames().contains(example);
    if (arguments.size() > 1 || (argument.startsWith('-') && !isExample)) {
        std::fputs(usage, stderr);
        return 2;
    }

    warpbench::gui::MainWindow window;
    if (isExample) {
        window.startWithExample(example);
    } else {
        window.start(argument);
    }
    window.show();
    if (isExample) warpbench::gui::presentExample(window, example);

    // An interrupt calls `exit`, because `quit` would ask about unsaved text. That text is kept for recovery instead.
    const std::stop_callback onInterrupt(interrupted, [&application] {
        QMetaObject::invokeMethod(&application, [] { QApplication::exit(130); }, Qt::QueuedConnection);
    });
    return QApplication::exec();
}
