#pragma once

#include "compare/history_chart.hpp"
#include "resources/build_panel.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/table.hpp"

class QComboBox;

namespace warpbench::gui {

/// This sitting's builds, the newest first, with the chosen kernel's figures in each.
class HistoryPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit HistoryPanel(Document& document);

private:
    void refresh();
    void showSelection();
    const BuildHistory::Entry* selected() const;
    /// The chosen kernel as an entry has it; null if it has not.
    const Function* kernelIn(const BuildHistory::Entry& entry) const;

    RowsModel* rows_;
    Table* table_ = new Table(tr("History"));
    HistoryChart* chart_ = new HistoryChart;
    QComboBox* figure_;
    QPushButton* pin_;
    QPushButton* restore_;
    int selectedNumber_ = 0;  ///< 0 follows the newest
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
