#pragma once

#include "resources/build_panel.hpp"
#include "resources/functions_model.hpp"
#include "widgets/table.hpp"

#include <QSortFilterProxyModel>

namespace warpbench::gui {

/// The table of all kernels and device functions. Its selection is the chosen function.
class KernelsPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit KernelsPanel(Document& document);

private:
    void refresh();

    FunctionsModel* model_ = new FunctionsModel(this);
    QSortFilterProxyModel* sorted_ = new QSortFilterProxyModel(this);
    Table* table_ = new Table(tr("Kernels"));
    ElidedLabel* summary_ = new ElidedLabel(Tone::muted);
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
