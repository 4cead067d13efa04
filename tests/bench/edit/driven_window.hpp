#pragma once

#include "shell/main_window.hpp"

#include <functional>

namespace warpbench::bench {

using Milliseconds = std::chrono::duration<double, std::milli>;

inline void require(const Result<>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

/// The real window on one source, edited with key events. Its waits end at once, unlike a test's.
class DrivenWindow {
public:
    /// Returns when the SASS has been painted.
    explicit DrivenWindow(const fs::path& source);

    gui::Document& document() { return window_.document(); }
    const std::string& text() { return document().source.snapshot().text; }

    /// Brings up a header of the source, and chooses the kernel whose name starts with `kernel`.
    void goToHeader(const fs::path& header, const std::string& kernel);
    /// Types over the four digits after "SEED ".
    void setSeed(int seed);
    void undo();
    void reopen();
    /// At the end of the first line, with `gap` between keys.
    void type(const QString& keys, std::chrono::milliseconds gap);
    void scrollListingsAndEditor();

    /// Until the figures are those of the text, provisional or not, and are painted.
    void awaitRegisters();
    void awaitInstructions();
    /// Until the chosen kernel's findings and traced counts are too.
    void awaitTrace();
    /// Until the figures are those of the whole build.
    void awaitConfirmation();
    /// Until nothing is under way.
    void settle();
    static void runUntil(const std::function<bool()>& condition);
    static void idle(std::chrono::milliseconds time);

    /// The longest that the event loop has been held up since the last call.
    Milliseconds takeLongestStall() { return std::exchange(longestStall_, {}); }
    /// It uses CPU time of its own.
    void stopHeartbeat() { heartbeat_.stop(); }

private:
    bool isOfTheText(const std::shared_ptr<const Build>& build);

    gui::MainWindow window_;
    QTimer heartbeat_;
    Clock::time_point lastBeat_ = Clock::now();
    Milliseconds longestStall_{};
};

}  // namespace warpbench::bench
