#pragma once

#include <QToolBar>
#include <vector>

class QComboBox;
class QLineEdit;
class QToolButton;

namespace warpbench::gui {

class ConfigChoice;
class Machine;
class SourceFile;

/// The pickers for toolkit, target, project config and database entry, and the flags field.
class ConfigBar : public QToolBar {
    Q_OBJECT

public:
    struct Sources {
        const SourceFile& source;
        const Machine& machine;
        ConfigChoice& config;
    };

    explicit ConfigBar(const Sources& sources);

    /// Appends the config's controls to what is in the bar so far.
    void addConfigControls();
    /// How a button makes room in a narrow window, so that the flags and Run stay in sight.
    enum class Yield : std::uint8_t { dropsText, hides };
    QToolButton* addButton(QAction* action, Yield yield, Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon);

    void focusFlags();

signals:
    void manageToolkitsRequested();
    void flagDetailsRequested();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Button {
        QToolButton* widget;
        QAction* slot;  ///< A tool bar shows or hides a widget through this action.
        Yield yield;
        Qt::ToolButtonStyle style;
    };

    void takeToolkit();
    void showConfig();
    void showToolkits();
    void showTargets();
    void showProjectConfigs();
    void showDatabaseEntries();
    QString flagsPlaceholder() const;

    const SourceFile& source_;
    const Machine& machine_;
    ConfigChoice& config_;
    QComboBox* toolkitPicker_;
    QComboBox* targetPicker_;
    QComboBox* projectConfigPicker_;
    QAction* projectConfigSlot_ = nullptr;
    QComboBox* entryPicker_;
    QAction* entrySlot_ = nullptr;
    QLineEdit* flags_;
    QAction* origin_ = nullptr;
    std::vector<Button> buttons_;
};

}  // namespace warpbench::gui
