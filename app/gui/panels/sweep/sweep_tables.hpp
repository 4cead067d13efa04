#pragma once

#include "report/sweep/sweep_plot.hpp"
#include "widgets/rows_model.hpp"
#include "widgets/sorted_rows.hpp"
#include "widgets/table.hpp"

namespace warpbench::gui {

/// A sweep as a sortable list of its rows, or as a heat map of one figure by two axes.
class SweepTableView : public Table {
    Q_OBJECT

public:
    explicit SweepTableView(const QString& name);

    /// The table that is passed to either of these must live until the next call.
    void showRows(const SweepTable& table);
    void showHeatMap(const SweepTable& table, const SweepPlot& plot);
    void clear();

signals:
    void chosen(const warpbench::SweepRow* row, Qt::KeyboardModifiers modifiers);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill(const QStringList& titles, int textColumns, std::vector<std::vector<RowsModel::Cell>> cells);
    void choose(const QModelIndex& index, Qt::KeyboardModifiers modifiers);

    SortedRows* sorted_;
    /// The sweep's rows behind each line of the view: one for each cell in a heat map, and just one in the list.
    std::vector<std::vector<const SweepRow*>> rows_;
};

}  // namespace warpbench::gui
