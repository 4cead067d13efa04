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

    /// `step` is 1 or -1. Stored profiles are read first, if they have not been.
    void goToHotSpot(int step);
    void askForResults();
    void askWhereToSaveResults();
    void askWhereToSaveReport();

private:
    void refresh();
    void showState();
    void showWhyNone();
    /// Whether the profile fits no build so far, and another toolkit or target may be the reason.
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
    int awaitedStep_ = 0;
};

}  // namespace warpbench::gui
