#pragma once

#include "live/live_program.hpp"
#include "widgets/panel.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/table.hpp"

class QPlainTextEdit;
class QVBoxLayout;

namespace warpbench::gui {

class Requests;

/// Lists the kernels of the user's program by their time. Beside them are the outcome of the last run, capture or swap,
/// and the program's output.
class ProgramPanel : public Panel {
    Q_OBJECT

public:
    ProgramPanel(LiveProgram& program, const Machine& machine, Requests& requests);

    /// Gives buttons to some commands, each of which is shown while it is enabled.
    void addControls(const QList<QAction*>& actions);

private:
    QWidget* makeOutcomeSide();
    void fillTable();
    const SurveyedKernel* kernelAt(const QModelIndex& index) const;
    void captureRow(const QModelIndex& index);
    void offerShapes(const QPoint& place);
    void refresh();
    void showOutcome();
    void addOutcomeLine(const QString& text, Tone tone);
    Offer remedyFor(const Error& error) const;

    LiveProgram& program_;
    const Machine& machine_;
    Requests& requests_;
    ElidedLabel* subject_ = new ElidedLabel(Tone::muted);
    Table* table_ = new Table(tr("The program's kernels"));
    RowsModel* rows_;
    QVBoxLayout* outcome_ = nullptr;
    QPlainTextEdit* output_;
};

}  // namespace warpbench::gui
