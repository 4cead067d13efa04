#pragma once

#include "panels/resources/problems_model.hpp"
#include "widgets/panel.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

class LiveBuild;
class Navigator;

/// The latest build's errors, warnings and notes. Choosing one goes to its line.
class ProblemsPanel : public Panel {
    Q_OBJECT

public:
    ProblemsPanel(const LiveBuild& builds, Navigator& navigator);

    /// Goes to the problem after the selected one, wrapping round.
    void goToNext();
    void copy() const;

private:
    void refresh();
    void goTo(const QModelIndex& index);

    const LiveBuild& builds_;
    Navigator& navigator_;
    ProblemsModel* model_ = new ProblemsModel(this);
    Table* table_ = new Table(tr("Problems"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
};

}  // namespace warpbench::gui
