#pragma once

#include "sweep/sweep_plan.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace warpbench::gui {

class LiveSweep;
class SourceFile;

/// Sets up a sweep: a list of values for each axis. It can be saved to the project file.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    SweepDialog(SourceFile& source, const LiveSweep& sweep, QWidget* parent);

signals:
    void runRequested(const warpbench::SweepSpec& spec);

private:
    Result<SweepSpec> entered() const;
    void validate();
    void save();

    SourceFile& source_;
    const LiveSweep& sweep_;
    SweepSpec original_;
    std::vector<std::pair<std::string, QLineEdit*>> fields_;  ///< Each has an axis's key, or the prefix of several.
    QComboBox* cache_;
    QLineEdit* name_;
    Label* status_ = new Label;
    QPushButton* save_;
    QPushButton* run_;
};

}  // namespace warpbench::gui
