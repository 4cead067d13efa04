#pragma once

#include "document/config_choice.hpp"
#include "document/live_lanes.hpp"
#include "experiment/inspection.hpp"

namespace warpbench::gui {

/// The build itself, unless it is a library that is too large to disassemble: then only the kernel that holds
/// `function`.
std::shared_ptr<const Build> readablePart(std::shared_ptr<const Build> build, const std::optional<Function>& function);

/// Rebuilds as the source or the config changes, and holds the results.
class LiveBuild : public QObject {
    Q_OBJECT

public:
    /// The longest that an edit waits before its build is asked for.
    static constexpr std::chrono::milliseconds typingPause{100};

    LiveBuild(const SourceFile& source, const ConfigChoice& config, const Machine& machine);

    /// Compiles again without the cache.
    void rebuild();

    /// The last build that succeeded.
    const std::shared_ptr<const Build>& shown() const { return shown_; }
    /// The last one that ended, with errors or without; null if it could not be run, and then `error` says why.
    const std::shared_ptr<const Build>& latest() const { return latest_; }
    const std::optional<Error>& error() const { return error_; }
    /// Of the latest attempt, `error` included.
    std::vector<Diagnostic> diagnostics() const;

    bool hasFailed() const { return error_ || (latest_ && !latest_->ok()); }
    /// What is shown is older than an attempt that failed.
    bool isStale() const { return shown_ && hasFailed(); }
    bool isBuilding() const { return pending_ || compileLane_.isBusy(); }
    bool isPreparing() const { return prepareLane_.isBusy(); }
    bool isDisassembling() const { return sassLane_.isBusy(); }

    /// The shown build is a library, whose kernels are inspected as they are chosen.
    bool isReadInParts() const { return readInParts_; }
    /// The one that was shown before it; null if none.
    const std::shared_ptr<const Build>& previous() const { return previous_; }
    /// Of the shown build.
    const Toolkit& toolkit() const { return toolkit_; }
    const std::shared_ptr<const PtxProgram>& ptx() const { return ptx_; }
    /// SASS and findings follow a moment after the rest; until then they are the previous build's.
    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }
    /// The section of `inspection` that holds the chosen function; null if there is none.
    const SassCode* sassCode() const;

    /// The instructions of a build that is newer than `inspection`, until that has caught up.
    struct Preview {
        std::shared_ptr<const Build> build;
        SassProgram sass;
    };
    const std::shared_ptr<const Preview>& preview() const { return preview_; }

    /// The kernel or device function being looked at; null when the build has none.
    const Function* function() const { return function_; }
    /// The same function in the build before; null when there was none.
    const Function* previousFunction() const;
    void choose(const Function& function);
    /// Chooses the first kernel that a coming build has and the shown one lacks.
    void chooseNextNewKernel() { awaitsNewKernel_ = true; }

signals:
    /// A build started or ended.
    void stateChanged();
    /// An attempt ended, well or badly.
    void finished();
    /// The shown build or the chosen function changed.
    void shownChanged();
    void sassChanged();
    void previewChanged();

private:
    struct Compiled {
        Toolkit toolkit;
        std::shared_ptr<const Build> build;
        std::shared_ptr<const PtxProgram> ptx;
    };

    void reset();
    void schedule();
    void start(bool useCache);
    void publish(const Result<Compiled>& result);
    void disassemble();
    void askForPreview();
    const Function* preferredFunction() const;

    const SourceFile& source_;
    const ConfigChoice& config_;
    const Machine& machine_;
    std::shared_ptr<const Build> shown_;
    std::shared_ptr<const Build> previous_;
    std::shared_ptr<const Build> latest_;
    std::optional<Error> error_;
    std::shared_ptr<const PtxProgram> ptx_;
    Toolkit toolkit_;
    std::shared_ptr<const Inspection> inspection_;
    std::shared_ptr<const Preview> preview_;
    std::uint64_t shownNumber_ = 0;  ///< counts the builds shown
    std::uint64_t previewNumber_ = 0;
    std::shared_ptr<Standby> standby_;  ///< null when the setting is off
    std::optional<Function> chosen_;    ///< outlives builds in which it is missing, as while its name is retyped
    const Function* function_ = nullptr;
    std::vector<Diagnostic> notes_;
    bool readInParts_ = false;
    bool pending_ = false;
    bool forgetShown_ = false;
    bool awaitsNewKernel_ = false;
    QTimer pause_;
    FileWatch headers_;
    LiveLanes compileLane_;
    LiveLanes sassLane_;
    JobLane previewLane_;
    JobLane prepareLane_;
};

}  // namespace warpbench::gui
