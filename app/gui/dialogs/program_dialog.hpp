#pragma once

#include "launch/connection.hpp"
#include "model/program_run.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QPushButton;

namespace warpbench::gui {

/// Asks for a program to run.
class ProgramDialog : public QDialog {
    Q_OBJECT

public:
    /// What the user has typed and ticked.
    struct Fields {
        QString command;
        QString folder;
        bool endsAfterCapture = false;
    };

    ProgramDialog(const Fields& fields, Connection connection, QWidget* parent);

    Fields fields() const;
    /// Splits the command as a shell would, and expands nothing.
    Result<UserProgram> program() const;

private:
    void chooseProgram();
    void validate();

    Connection connection_;
    QLineEdit* command_;
    QLineEdit* folder_;
    QCheckBox* ends_;
    Label* words_ = new Label(Tone::muted);
    QPushButton* run_ = nullptr;
};

}  // namespace warpbench::gui
