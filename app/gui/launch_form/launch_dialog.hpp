#pragma once

#include "jobs/job_lane.hpp"
#include "launch/launch_spec.hpp"
#include "measure/launch_proposer.hpp"
#include "model/build.hpp"
#include "model/signature.hpp"
#include "toolchain/toolkit.hpp"
#include "widgets/labels.hpp"

#include <QDialog>
#include <memory>

class QPushButton;
class QScrollArea;

namespace warpbench::gui {

class LaunchChoice;
class LaunchForm;
class LiveBuild;
class LiveTiming;
class Machine;
class SourceFile;

/// Edits a kernel's launch, or a guess at one, and saves it to the project file.
class LaunchDialog : public QDialog {
    Q_OBJECT

public:
    struct Sources {
        SourceFile& source;
        const Machine& machine;
        LaunchChoice& launch;
        const LiveBuild& builds;
        LiveTiming& timing;
    };

    /// `kernel` is a kernel of the shown build, and not a device function.
    LaunchDialog(const Sources& sources, Function kernel, QWidget* parent);

private:
    enum class FillWith : std::uint8_t {
        writtenLaunch,  ///< The kernel's launch in the project file, or a guess if it has none.
        freshGuess,     ///< A guess, which keeps only the name of the written launch.
    };

    void makeProposal();
    void fill(FillWith content);
    /// Checks the launch against the kernel, and returns the text for the status line.
    Result<std::string> check(const LaunchDraft& draft) const;
    Result<> checkStorable(const LaunchDraft& draft) const;
    void validate();
    void showError(const Error& error);
    /// Returns whether the launch was saved. If it was not, the dialog shows why.
    bool save();

    SourceFile& source_;
    const Machine& machine_;
    LaunchChoice& launch_;
    LiveTiming& timing_;
    Toolkit toolkit_;
    std::shared_ptr<const Build> build_;
    Function kernel_;
    Signature signature_;
    Proposal proposal_;
    /// The name of the written launch, which is the only one that saving may replace.
    std::string openedName_;
    Label* guessMark_ = new Label;
    QScrollArea* scroll_;
    LaunchForm* form_ = nullptr;
    Label* status_ = new Label(Tone::muted);
    QPushButton* guess_;
    QPushButton* save_;
    QPushButton* run_;
    JobLane lane_;
};

}  // namespace warpbench::gui
