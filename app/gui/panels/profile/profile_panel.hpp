#pragma once

#include "panels/resources/build_panel.hpp"
#include "support/files.hpp"

class QCheckBox;
class QPushButton;
class QToolButton;

namespace warpbench::gui {

class ConfigChoice;
class KernelChoice;
class LiveProfile;
class Machine;
class ProfileView;

/// The chosen kernel's counters, or why there are none.
class ProfilePanel : public BuildPanel {
    Q_OBJECT

public:
    ProfilePanel(const BuildPanel::Sources& common, const Machine& machine, ConfigChoice& config,
                 KernelChoice& kernelChoice, LiveProfile& profile);

    /// Goes to the next hot line if `step` is 1, or to the previous if it is -1. Stored profiles are read first.
    void goToHotSpot(int step);
    void askForResults();
    void askWhereToSaveResults();
    void askWhereToSaveReport();

private:
    void refresh();
    void showState();
    void showWhyNone();
    /// Whether the profile matches no build so far, and was made with another toolkit or target than the shown build.
    bool wasProfiledWithOtherTools() const;
    void buildAsProfiled();
    QString suggestedPath(const fs::path& path) const;
    void tell(const Result<>& outcome, const QString& success = {});

    const Machine& machine_;
    ConfigChoice& config_;
    LiveProfile& profile_;
    QPushButton* run_;
    QPushButton* rebuild_;
    QCheckBox* heat_;
    QToolButton* saveResults_;
    QPushButton* saveReport_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    ProfileView* view_;
    bool inSight_ = false;
    int awaitedStep_ = 0;  ///< The step of a `goToHotSpot` that waits for stored profiles to be read, or 0.
};

}  // namespace warpbench::gui
