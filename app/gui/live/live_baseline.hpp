#pragma once

#include "live/build_history.hpp"
#include "live/live_inspection.hpp"
#include "live/revision_source.hpp"

#include <variant>

namespace warpbench::gui {

/// A second config for the text in the editor. Its flags take the place of those in the flags field.
struct SecondConfig {
    fs::path toolkit;
    Target target;
    QString flags;
};
/// Another kernel of the live build.
struct AnotherKernel {
    Function kernel;
};
/// Another source, built with the live config, or a compiled file.
struct AnotherFile {
    fs::path path;
    std::string instance{};  ///< The instance of one of its templates to compare with, if the user has named one.
};
/// The source and its headers as a git revision has them, built with the live config.
struct GitRevision {
    std::string name;
};
/// `std::monostate` means that there is no baseline, and a history entry is a pinned build.
using BaselineChoice =
    std::variant<std::monostate, BuildHistory::Entry, SecondConfig, AnotherKernel, AnotherFile, GitRevision>;

/// Keeps the baseline, which the live build is compared with, built and inspected.
class LiveBaseline : public QObject {
    Q_OBJECT

public:
    LiveBaseline(const SourceFile& source, const ConfigChoice& config, const Machine& machine, const LiveBuild& builds,
                 const LiveKernel& kernel, const LiveInspection& inspections, const BuildHistory& history);

    const BaselineChoice& choice() const { return choice_; }
    bool isSet() const { return !std::holds_alternative<std::monostate>(choice_); }
    void choose(BaselineChoice choice);
    /// Pins the shown build. It waits for a build under way, so that what was just typed is what is pinned.
    void pin();
    /// The second config starts as a copy of the live one.
    void chooseSecondConfig();
    /// Reads a revision again, since the repository may have changed.
    void lookAgain();

    /// Returns null until the baseline is built, and when `error` says why it cannot be.
    std::shared_ptr<const Inspection> inspection() const;
    /// The project of another file, which holds that file's launches. It is null when the open file's project applies.
    const std::shared_ptr<const Project>& project() const { return outcome_.project; }
    /// It is null unless the baseline is a git revision that has been built.
    const std::shared_ptr<const RevisionSource>& revision() const { return outcome_.revision; }
    const std::optional<Error>& error() const { return error_; }
    bool isBuilding() const { return lanes_.isBusy() || pause_.isActive() || pinWanted_; }

signals:
    void choiceChanged();
    void changed();

private:
    /// The baseline, inspected as far as the chosen kernel needs.
    struct Outcome {
        std::shared_ptr<const Inspection> inspection{};
        /// The baseline is a library, of which only the chosen kernel was inspected.
        bool isPart = false;
        std::shared_ptr<const Project> project{};
        std::shared_ptr<const RevisionSource> revision{};
        /// The stamps of a compiled file and its project file, from before they were read.
        std::string stamp{};
    };
    using Work = std::function<Result<Outcome>(const std::stop_token&)>;

    template <class Choice>
    bool is() const {
        return std::holds_alternative<Choice>(choice_);
    }
    void followLiveBuild();
    void start();
    /// Returns an empty function when there is nothing to build or inspect.
    Work work() const;
    Work workOnPinned(const BuildHistory::Entry& pinned) const;
    Work workOnSecondConfig(const SecondConfig& second) const;
    Work workOnFile(const AnotherFile& file) const;
    Work workOnRevision(const GitRevision& revision) const;
    static Result<Outcome> inspectAround(const std::optional<Function>& chosen, const Toolkit& toolkit,
                                         const std::shared_ptr<const Build>& build, const std::stop_token& stop);
    static Result<Outcome> buildAndInspect(const Request& request, const std::optional<Function>& chosen,
                                           const std::shared_ptr<const Inspection>& last, const std::stop_token& stop);

    const SourceFile& source_;
    const ConfigChoice& config_;
    const Machine& machine_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveInspection& inspections_;
    const BuildHistory& history_;
    BaselineChoice choice_;
    std::shared_ptr<const Build> followedBuild_;
    std::string followedKernel_;
    Outcome outcome_;
    std::optional<Error> error_;
    bool pinWanted_ = false;
    bool revisionInDoubt_ = false;  ///< The repository may have changed, so the revision must be read again.
    QTimer pause_;
    FileWatch files_;
    LiveLanes lanes_;
};

}  // namespace warpbench::gui
