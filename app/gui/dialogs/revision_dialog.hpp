#pragma once

#include "jobs/job_lane.hpp"
#include "widgets/labels.hpp"

#include <QDialog>
#include <functional>
#include <string>

class QLineEdit;

namespace warpbench::gui {

/// Asks for the name of a git revision, and stays open until it has one that can be used.
class RevisionDialog : public QDialog {
    Q_OBJECT

public:
    /// A check runs on a worker thread, and fails if the name cannot be used.
    using Check = std::function<Result<>(const std::string& name, const std::stop_token& stop)>;

    /// `subject` names the file or the project that is to be compared.
    RevisionDialog(const QString& subject, Check check, QWidget* parent);

    void accept() override;
    void reject() override;

signals:
    void chosen(const std::string& name);

private:
    Check check_;
    QLineEdit* name_;
    Label* problem_ = new Label(Tone::error);
    JobLane lane_;
};

}  // namespace warpbench::gui
