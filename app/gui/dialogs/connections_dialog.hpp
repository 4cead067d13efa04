#pragma once

#include "document/machine.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QLineEdit;
class QListWidget;
class QPushButton;

namespace warpbench::gui {

/// Sets up and tests the connections to GPUs on other machines.
class ConnectionsDialog : public QDialog {
    Q_OBJECT

public:
    ConnectionsDialog(Machine& machine, QWidget* parent);

private:
    void showConnections();
    void showChosen();
    Result<Connection> entered() const;
    void test();
    void showTestResult(const Result<std::vector<Gpu>>& gpus);
    void save();
    void tell(const QString& text, Tone tone);

    Machine& machine_;
    QListWidget* list_;
    QLineEdit* name_;
    QLineEdit* prefix_;
    QLineEdit* runner_;
    Label* status_ = new Label;
    QPushButton* test_;
    QPushButton* remove_;
    JobLane lane_;
};

}  // namespace warpbench::gui
