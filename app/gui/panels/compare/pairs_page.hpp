#pragma once

#include "compare/comparison.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/sorted_rows.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

class KernelChoice;
class LiveComparison;

/// Every pair, those that changed most first, and the kernels that are on one side only. A click chooses one.
class PairsPage : public Table {
    Q_OBJECT

public:
    PairsPage(KernelChoice& kernelChoice, const LiveComparison& comparison);

private:
    void refresh();

    KernelChoice& kernelChoice_;
    const LiveComparison& comparison_;
    RowsModel* rows_;
    SortedRows* sorted_;
    std::shared_ptr<const Comparison> listed_;
    std::vector<const Function*> liveKernels_;  ///< Each row's kernel, or null if the live build lacks it.
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
