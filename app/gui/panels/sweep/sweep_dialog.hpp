#pragma once

#include "live/live_sweep.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace warpbench::gui {

class SourceFile;

/// Sets up a sweep or a search: a list of values for each axis. It can be saved to the project file.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    SweepDialog(SourceFile& source, const LiveSweep& sweep, QWidget* parent);

signals:
    void runRequested(const warpbench::SweepSpec& spec);
    void searchRequested(const warpbench::SweepSpec& spec, const warpbench::gui::SearchChoice& choice);

private:
    QLineEdit* addField(const std::string& key, const QString& title, const QString& example);
    void addTemplateFields(QFormLayout& form);
    void addOtherAxes(QFormLayout& form);
    void addChoices(QFormLayout& form);
    Result<SweepSpec> entered() const;
    void validate();
    void showCount(const Result<std::size_t>& points);
    void save();

    SourceFile& source_;
    const LiveSweep& sweep_;
    SweepSpec original_;
    std::vector<std::pair<std::string, QLineEdit*>> fields_;  ///< Each field, with its axis's key or its axes' prefix.
    QPlainTextEdit* conditions_;
    QComboBox* cache_;
    QCheckBox* trace_;
    QSpinBox* seconds_;
    QCheckBox* resumes_;
    QLineEdit* name_;
    Label* status_ = new Label;
    QPushButton* save_;
    QPushButton* tune_;
    QPushButton* run_;
    std::optional<bool> traceChoice_;  ///< It is unset while the box only shows the default.
    JobLane counting_;
};

}  // namespace warpbench::gui
