#pragma once

#include "panels/project/project_table.hpp"
#include "widgets/panel.hpp"

class QLineEdit;
class QMenu;
class QProgressBar;
class QToolButton;

namespace warpbench::gui {

class Requests;

/// The files and kernels of the open folder, with the totals and the progress of its build.
class ProjectPanel : public Panel {
    Q_OBJECT

public:
    ProjectPanel(ProjectChoice& choice, LiveProject& project, Requests& requests);

    /// Gives buttons to the menu of baselines, and to some commands, each of which is shown while it is enabled.
    void addControls(QMenu* baselines, const QList<QAction*>& actions);
    void showNotes();

signals:
    void rowOpened(const warpbench::gui::ProjectRow& row);

private:
    QWidget* makeTrustBar();
    void openRow(const QModelIndex& index);
    void refresh();
    void showTotals();
    QString progressText() const;
    void showTrust();
    void showTableOrWhyNot();

    ProjectChoice& choice_;
    LiveProject& project_;
    Requests& requests_;
    ProjectTable* table_ = new ProjectTable;
    QLineEdit* filter_;
    ElidedLabel* subject_ = new ElidedLabel(Tone::muted);
    Label* totals_ = new Label(Tone::normal);
    QProgressBar* progress_;
    Label* trustQuestion_ = new Label(Tone::normal);
    QWidget* trustBar_;
};

}  // namespace warpbench::gui
