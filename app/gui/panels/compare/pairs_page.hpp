#pragma once

#include "document/document.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/table.hpp"

class QSortFilterProxyModel;

namespace warpbench::gui {

/// Every pair, those that changed most first, and the kernels that are on one side only. A click chooses one.
class PairsPage : public Table {
    Q_OBJECT

public:
    explicit PairsPage(Document& document);

private:
    void refresh();

    Document& document_;
    RowsModel* rows_;
    QSortFilterProxyModel* sorted_;
    std::shared_ptr<const Comparison> listed_;
    std::vector<const Function*> liveKernels_;  ///< for each row; null if the live build does not have it
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
