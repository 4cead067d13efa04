#pragma once

#include "panels/resources/build_panel.hpp"
#include "panels/resources/functions_model.hpp"
#include "widgets/table.hpp"

class QLineEdit;
class QToolButton;

namespace warpbench::gui {

class KernelChoice;
class SortedFunctions;

/// The table of all kernels and device functions. Its selection is the chosen function.
class KernelsPanel : public BuildPanel {
    Q_OBJECT

public:
    KernelsPanel(const BuildPanel::Sources& common, KernelChoice& kernelChoice, const LiveOccupancy& occupancy);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyFilter();
    void refresh();
    void showSummary(const Build& build);
    void showSpillButton();
    void fitNameColumn();

    KernelChoice& kernelChoice_;
    FunctionsModel* model_;
    SortedFunctions* sorted_;
    Table* table_ = new Table(tr("Kernels"));
    QLineEdit* filter_;
    QToolButton* spillButton_;  ///< While it is checked, only the functions that spill are listed.
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
