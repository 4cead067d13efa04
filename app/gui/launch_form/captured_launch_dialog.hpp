#pragma once

#include "launch_form/launch_dialog.hpp"
#include "model/capture.hpp"

class QComboBox;
class QLineEdit;

namespace warpbench::gui {

/// Edits what the user can override in a captured launch: its shape, and the types of the buffers that it changes.
class CapturedLaunchDialog : public QDialog {
    Q_OBJECT

public:
    /// `launch` is as the project has it.
    CapturedLaunchDialog(const LaunchDialog::Sources& sources, Function kernel, LaunchSpec launch,
                         const Capture& capture, QWidget* parent);

private:
    LaunchSpec edited() const;
    Result<Launch> check() const;
    void validate();
    bool save();

    LaunchDialog::Sources sources_;
    Function kernel_;
    LaunchSpec launch_;
    Toolkit toolkit_;
    std::shared_ptr<const Build> build_;
    QLineEdit* grid_;
    QLineEdit* block_;
    QLineEdit* shared_;
    /// The box for each changed buffer, by the buffer's name. Its first item is the capture's own type.
    std::map<std::string, QComboBox*> types_;
    /// The types that the launch gives to the buffers for which there is no room.
    std::map<std::string, ScalarType> unlistedTypes_;
    Label* status_ = new Label(Tone::muted);
    QPushButton* save_;
    QPushButton* run_;
};

}  // namespace warpbench::gui
