#pragma once

#include "document/machine.hpp"
#include "report/program/program_words.hpp"

#include <QStringDecoder>

namespace warpbench::gui {

/// A user's program with its survey, and the last capture or swap that was made in it. Each of these runs the program,
/// so each happens only when it is asked for.
class LiveProgram : public QObject {
    Q_OBJECT

public:
    enum class AfterCapture : std::uint8_t { runOn, end };

    explicit LiveProgram(Machine& machine) : machine_(machine) {}

    void survey(const UserProgram& program, AfterCapture afterCapture);
    /// Captures the first launch of a surveyed kernel that has this shape.
    void capture(const SurveyedKernel& kernel, const LaunchShape& shape);
    /// Tries the last capture again with no limit on its size, which the user has allowed.
    void captureWhateverTheSize();
    void swap(const KernelToTime& replacement);
    /// Ends the program, and keeps its results so far. A second call stops waiting for those results, and drops them.
    void stop();

    bool isRunning() const { return lease_ != nullptr; }
    /// Says what is being done while `isRunning`.
    const QString& step() const { return step_; }
    const UserProgram& program() const { return program_; }
    const std::optional<ProgramRun>& run() const { return run_; }
    /// At most one of these three is set.
    const std::optional<CaptureResult>& captured() const { return captured_; }
    const std::optional<SwapOutcome>& swapped() const { return swapped_; }
    const std::optional<Error>& error() const { return error_; }

signals:
    void changed();
    void surveyChanged();
    void started();
    void printed(const QString& text);
    void captureMade();

private:
    /// Calls `work(runner, control, stop)` on the GPU's thread, and `done` with its value.
    template <class Work, class Done>
    void start(const QString& step, const Work& work, const Done& done);
    void startCapture();
    void finishRun();
    /// Runs on the GPU's thread. Of a program that prints faster than the window can show, only the end is kept.
    void keepOutput(std::string_view bytes);
    void showOutput();

    Machine& machine_;
    UserProgram program_;
    GpuChoice surveyedOn_;
    AfterCapture afterCapture_ = AfterCapture::runOn;
    CaptureWish wish_;
    std::optional<ProgramRun> run_;
    std::optional<CaptureResult> captured_;
    std::optional<SwapOutcome> swapped_;
    std::optional<Error> error_;
    QString step_;
    std::mutex outputMutex_;  ///< It guards `unshownOutput_`.
    std::string unshownOutput_;
    QStringDecoder decoder_{QStringDecoder::Utf8};
    std::stop_source finish_;
    std::unique_ptr<GpuLease> lease_;
};

}  // namespace warpbench::gui
