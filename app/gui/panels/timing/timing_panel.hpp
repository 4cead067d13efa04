#pragma once

#include "panels/resources/build_panel.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;
class QToolButton;

namespace warpbench::gui {

class LaunchChoice;
class LivePlan;
class LiveTiming;
class Machine;
class OutcomeView;

/// The controls for timing, and the last measurement or the reason why there is none.
class TimingPanel : public BuildPanel {
    Q_OBJECT

public:
    TimingPanel(const BuildPanel::Sources& common, Machine& machine, LaunchChoice& launch, const LivePlan& plan,
                LiveTiming& timing);

    /// Asks for a folder, runs the kernel, and saves its outputs there.
    void saveOutputs();

private:
    void refreshControls();
    void refreshBody();
    void showWhyNoGpu();
    void showWhyNoLaunch();
    QString printedText() const;
    void showPrinted();

    Machine& machine_;
    LaunchChoice& launch_;
    const LivePlan& plan_;
    LiveTiming& timing_;
    QComboBox* launchPicker_;
    QPushButton* edit_;
    QComboBox* cache_;
    QLineEdit* parameters_;
    QCheckBox* afterEveryBuild_;
    ElidedLabel* state_ = new ElidedLabel(Tone::muted);
    QPushButton* printed_;
    QToolButton* saveOutputs_;
    OutcomeView* view_;
};

}  // namespace warpbench::gui
