#pragma once

#include "widgets/labels.hpp"

#include <QDialog>

class QComboBox;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace warpbench::gui {

class Machine;

/// Lists the toolkits, adds their folders and installs new ones. An install goes on when the dialog is closed.
class ToolkitsDialog : public QDialog {
    Q_OBJECT

public:
    ToolkitsDialog(Machine& machine, QWidget* parent);

    void install(const QString& release, const QString& package = {});

private:
    void showToolkits();
    void showProgress(const QString& text, Tone tone);

    Machine& machine_;
    QPlainTextEdit* list_;
    QPushButton* add_;
    QPushButton* forget_;
    QComboBox* release_;
    QPushButton* install_;
    QPushButton* cancel_;
    QProgressBar* progress_;
    Label* status_ = new Label(Tone::muted);
};

}  // namespace warpbench::gui
