#pragma once

#include "live/build_history.hpp"
#include "panels/compare/history_chart.hpp"
#include "widgets/panel.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/table.hpp"

class QComboBox;
class QPushButton;

namespace warpbench::gui {

class LiveBaseline;
class LiveKernel;
class Navigator;
class TimeHistory;

/// The builds since the window opened, the newest first, with the chosen kernel's figures in each.
class HistoryPanel : public Panel {
    Q_OBJECT

public:
    struct Sources {
        SourceFile& source;
        Navigator& navigator;
        const LiveBuild& builds;
        const LiveKernel& kernel;
        const BuildHistory& history;
        const TimeHistory& times;
        LiveBaseline& baseline;
    };

    explicit HistoryPanel(const Sources& sources);

private:
    void refresh();
    void showSelection();
    void restoreSource();
    const BuildHistory::Entry* selected() const;
    /// Returns the chosen kernel in an entry's build, or null if that build lacks it.
    const Function* kernelIn(const BuildHistory::Entry& entry) const;

    SourceFile& source_;
    Navigator& navigator_;
    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const BuildHistory& history_;
    const TimeHistory& times_;
    LiveBaseline& baseline_;
    RowsModel* rows_;
    Table* table_ = new Table(tr("History"));
    HistoryChart* chart_ = new HistoryChart;
    QComboBox* figure_;
    QPushButton* pin_;
    QPushButton* restore_;
    int selectedNumber_ = 0;  ///< While this is 0, the selection follows the newest build.
    bool refreshing_ = false;
};

}  // namespace warpbench::gui
