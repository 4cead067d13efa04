#pragma once

#include "panels/analysis/mix_model.hpp"
#include "panels/resources/build_panel.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

/// The chosen function's instructions by class, in all and loop by loop. Choosing a loop shows it in the SASS.
class MixPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit MixPanel(const BuildPanel::Sources& common);

private:
    void refresh();

    MixModel* model_ = new MixModel(this);
    Table* table_ = new Table(tr("Instruction mix"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
};

}  // namespace warpbench::gui
