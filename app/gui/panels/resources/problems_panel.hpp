#pragma once

#include "resources/build_panel.hpp"
#include "resources/problems_model.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

/// The latest build's errors, warnings and notes. Choosing one goes to its line.
class ProblemsPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit ProblemsPanel(Document& document);

    /// Goes to the problem after the selected one, wrapping round.
    void goToNext();
    void copy() const;

private:
    void refresh();
    void goTo(const QModelIndex& index);

    ProblemsModel* model_ = new ProblemsModel(this);
    Table* table_ = new Table(tr("Problems"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
};

}  // namespace warpbench::gui
