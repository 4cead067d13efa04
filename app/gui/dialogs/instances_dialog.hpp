#pragma once

#include "model/kernel_template.hpp"
#include "support/error.hpp"
#include "widgets/labels.hpp"

#include <QDialog>
#include <string>
#include <vector>

class QPlainTextEdit;

namespace warpbench::gui {

class ArgumentFields;
class KernelChoice;
class LiveBuild;
class SourceFile;

/// Lists the file's kernel templates, and edits the instances of them that its project file keeps.
class InstancesDialog : public QDialog {
    Q_OBJECT

public:
    InstancesDialog(SourceFile& source, KernelChoice& kernelChoice, const LiveBuild& builds, QWidget* parent);

    void accept() override;

private:
    void startInstance(const KernelTemplate& chosen);
    /// Makes the fields show the line that has the cursor.
    void showCurrentLine();
    void replaceCurrentLine(const QString& instance);
    /// Whether `instance` still has the template's parameters in place of arguments.
    bool isUnfilled(const std::string& instance) const;
    std::vector<std::string> enteredInstances() const;
    Result<> save(const std::vector<std::string>& instances);

    SourceFile& source_;
    KernelChoice& kernelChoice_;
    std::vector<std::string> storedAtStart_;  ///< The project file's instances when the dialog was opened.
    std::vector<KernelTemplate> templates_;
    QPlainTextEdit* instances_;
    ArgumentFields* arguments_;
    Label* problem_ = new Label(Tone::error);
    /// While a field is rewriting the current line, the fields must not be filled from that line.
    bool isEditingInFields_ = false;
};

}  // namespace warpbench::gui
