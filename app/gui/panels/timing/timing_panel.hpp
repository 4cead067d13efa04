#pragma once

#include "resources/build_panel.hpp"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;

namespace warpbench::gui {

class OutcomeView;

/// The controls for timing, and the last measurement or the reason why there is none.
class TimingPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit TimingPanel(Document& document);

    /// Asks for a folder, and runs.
    void saveOutputs();

private:
    void refreshControls();
    void refreshBody();
    void showWhyNoGpu();
    void showWhyNoLaunch();
    QString printedText() const;
    void showPrinted();

    QComboBox* launch_;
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
