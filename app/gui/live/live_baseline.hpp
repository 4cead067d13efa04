#pragma once

#include "document/build_history.hpp"

#include <variant>

namespace warpbench::gui {

/// A second config for the text in the editor. Its flags take the place of those in the flags field.
struct ConfigBaseline {
    fs::path toolkit;
    Target target;
    QString flags;
};
/// Another kernel of the live build.
struct KernelBaseline {
    Function kernel;
};
/// Another source, built with the live config, or a compiled file.
struct FileBaseline {
    fs::path path;
};
/// A history entry is a pinned build.
using BaselineChoice = std::variant<std::monostate, BuildHistory::Entry, ConfigBaseline, KernelBaseline, FileBaseline>;

/// What the live build is held against, kept built and inspected.
class LiveBaseline : public QObject {
    Q_OBJECT

public:
    LiveBaseline(const SourceFile& source, const ConfigChoice& config, const Machine& machine, const LiveBuild& builds,
                 const BuildHistory& history);

    const BaselineChoice& choice() const { return choice_; }
    bool isSet() const { return choice_.index() != 0; }
    void choose(BaselineChoice choice);
    /// Waits for a build under way, so that what was just typed is what is pinned.
    void pin();
    /// Starts as a copy of the live config.
    void chooseSecondConfig();

    /// Null until it is built, and when `error` says why it cannot be.
    std::shared_ptr<const Inspection> inspection() const;
    const std::optional<Error>& error() const { return error_; }
    bool isBuilding() const { return lanes_.isBusy() || pause_.isActive() || pinWanted_; }

signals:
    void choiceChanged();
    void changed();

private:
    /// The baseline, inspected as far as the chosen kernel needs.
    struct Outcome {
        std::shared_ptr<const Inspection> inspection;
        bool isPart = false;
    };
    using Work = std::function<Result<Outcome>(const std::stop_token&)>;

    void followLiveBuild();
    void start();
    Work work() const;
    Work workOnFile(const fs::path& path) const;
    static Result<Outcome> inspectFor(const std::optional<Function>& chosen, const Toolkit& toolkit,
                                      const std::shared_ptr<const Build>& build, const std::stop_token& stop);

    const ConfigChoice& config_;
    const Machine& machine_;
    const LiveBuild& builds_;
    const BuildHistory& history_;
    BaselineChoice choice_;
    std::shared_ptr<const Build> followed_;
    std::string followedKernel_;
    bool readInParts_ = false;  ///< it is a library, of which only the chosen kernel is inspected
    std::shared_ptr<const Inspection> inspection_;
    std::optional<Error> error_;
    bool pinWanted_ = false;
    QTimer pause_;
    FileWatch file_;
    LiveLanes lanes_;
};

}  // namespace warpbench::gui
