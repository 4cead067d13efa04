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

    /// What these two are given must live until the next call.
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
    std::vector<std::vector<const SweepRow*>> rows_;  ///< Each line has a row for each cell, or one for all.
};

}  // namespace warpbench::gui
