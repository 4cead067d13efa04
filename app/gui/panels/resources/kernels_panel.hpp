#pragma once

#include "panels/resources/build_panel.hpp"
#include "panels/resources/functions_model.hpp"
#include "widgets/table.hpp"

#include <QSortFilterProxyModel>

namespace warpbench::gui {

class KernelChoice;

/// The table of all kernels and device functions. Its selection is the chosen function.
class KernelsPanel : public BuildPanel {
    Q_OBJECT

public:
    KernelsPanel(const BuildPanel::Sources& common, KernelChoice& kernelChoice);

private:
    void refresh();

    KernelChoice& kernelChoice_;
    FunctionsModel* model_ = new FunctionsModel(this);
    QSortFilterProxyModel* sorted_ = new QSortFilterProxyModel(this);
    Table* table_ = new Table(tr("Kernels"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
