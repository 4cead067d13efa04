#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace warpbench::gui {

/// Sets up a sweep: a list of values for each axis. It can be saved to the project file.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    SweepDialog(Document& document, QWidget* parent);

signals:
    void runRequested(const warpbench::SweepSpec& spec);

private:
    Result<SweepSpec> entered() const;
    void validate();
    void save();

    Document& document_;
    SweepSpec original_;
    std::vector<std::pair<std::string, QLineEdit*>> fields_;  ///< by key, or by the start of one
    QComboBox* cache_;
    QLineEdit* name_;
    Label* status_ = new Label;
    QPushButton* save_;
    QPushButton* run_;
};

}  // namespace warpbench::gui
