#pragma once

#include "reading/mix_model.hpp"
#include "resources/build_panel.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

/// The chosen function's instructions by class, in all and loop by loop. Choosing a loop shows it in the SASS.
class MixPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit MixPanel(Document& document);

private:
    void refresh();

    MixModel* model_ = new MixModel(this);
    Table* table_ = new Table(tr("Instruction mix"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
};

}  // namespace warpbench::gui
