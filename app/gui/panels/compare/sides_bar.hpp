#pragma once

#include "widgets/labels.hpp"

#include <QFrame>
#include <array>

class QComboBox;
class QLineEdit;

namespace warpbench::gui {

class LiveBaseline;
class LiveComparison;
class Machine;
class SourceFile;

/// Names each side by what sets it apart. A baseline that is a second config is set up here too.
class SidesBar : public QFrame {
    Q_OBJECT

public:
    SidesBar(const SourceFile& source, const Machine& machine, LiveBaseline& baseline,
             const LiveComparison& comparison);

    void focusFlags();
    /// Shows the verdict, or that the comparison is being updated, at the right end of the bar.
    void showState(const QString& state);

private:
    void showLabels();
    void showConfig();
    void applyConfig();

    const SourceFile& source_;
    const Machine& machine_;
    LiveBaseline& baseline_;
    const LiveComparison& comparison_;
    std::array<ElidedLabel*, 2> labels_{new ElidedLabel(Tone::bright), new ElidedLabel(Tone::bright)};
    Label* state_ = new Label(Tone::muted);
    QWidget* configRow_ = new QWidget;
    QComboBox* toolkit_;
    QComboBox* target_;
    QLineEdit* flags_;
};

}  // namespace warpbench::gui
