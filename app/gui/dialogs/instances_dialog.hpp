#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"

#include <QDialog>

class QPlainTextEdit;

namespace warpbench::gui {

/// The file's kernel templates, and the instances of them that its project file keeps.
class InstancesDialog : public QDialog {
    Q_OBJECT

public:
    InstancesDialog(Document& document, QWidget* parent);

    void accept() override;

private:
    void startInstance(const KernelTemplate& chosen);

    Document& document_;
    std::vector<KernelTemplate> templates_;
    QPlainTextEdit* instances_;
    Label* problem_ = new Label(Tone::error);
};

}  // namespace warpbench::gui
