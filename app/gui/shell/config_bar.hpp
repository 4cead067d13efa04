#pragma once

#include <QToolBar>
#include <memory>

class QComboBox;
class QLineEdit;

namespace warpbench {
struct Build;
}  // namespace warpbench

namespace warpbench::gui {

class ConfigChoice;
class KernelChoice;
class LiveBuild;
class LiveKernel;
class Machine;
class SourceFile;

/// The pickers for toolkit, target, project config, database entry and kernel, and the flags field.
class ConfigBar : public QToolBar {
    Q_OBJECT

public:
    struct Sources {
        const SourceFile& source;
        const Machine& machine;
        ConfigChoice& config;
        KernelChoice& kernelChoice;
        const LiveBuild& builds;
        const LiveKernel& kernel;
    };

    explicit ConfigBar(const Sources& sources);

    /// Appends the config's controls to what is in the bar so far.
    void addConfigControls();
    void addKernelPicker();

    void focusFlags();
    void openKernelPicker();

signals:
    void manageToolkitsRequested();
    void flagDetailsRequested();

private:
    void takeToolkit();
    void takeFunction();
    void showConfig();
    void showToolkits();
    void showTargets();
    void showProjectConfigs();
    void showDatabaseEntries();
    QString flagsPlaceholder() const;
    void showFunctions();

    const SourceFile& source_;
    const Machine& machine_;
    ConfigChoice& config_;
    KernelChoice& kernelChoice_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    QComboBox* toolkitPicker_;
    QComboBox* targetPicker_;
    QComboBox* projectConfigPicker_;
    QAction* projectConfigSlot_ = nullptr;
    QComboBox* entryPicker_;
    QAction* entrySlot_ = nullptr;
    QLineEdit* flags_;
    QAction* origin_ = nullptr;
    QComboBox* kernelPicker_;
    /// The build whose functions the kernel picker lists.
    std::weak_ptr<const Build> listed_;
};

}  // namespace warpbench::gui
