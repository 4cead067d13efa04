#include "panels/sweep/sweep_tables.hpp"

#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <algorithm>
#include <limits>

namespace warpbench::gui {
namespace {

double highestOf(std::span<const SweepRow* const> rows, SweepFigure figure) {
    double highest = 1e-9;
    for (const SweepRow* row : rows) highest = std::max(highest, figure_of(*row, figure).value_or(0));
    return highest;
}

RowsModel::Cell figureCell(const SweepRow& row, SweepFigure figure, double highest, const QString& otherwise) {
    const auto value = figure_of(row, figure);
    if (!value) return {.text = otherwise, .order = std::numeric_limits<double>::max(), .quiet = true};
    const bool isMarked = name_of(figure).is_measured && row.is_driver_compiled();
    return {(isMarked ? "(driver) " : "") + toQt(figure_text(row, figure)), value, *value / highest};
}

}  // namespace

SweepTableView::SweepTableView(const QString& name) : Table(name), sorted_(new SortedRows(RowsModel::sortRole, this)) {
    sorted_->showIn(*this);
    setItemDelegate(new BarDelegate(this));
    connect(this, &QAbstractItemView::clicked, this,
            [this](const QModelIndex& index) { choose(index, QGuiApplication::keyboardModifiers()); });
}

void SweepTableView::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        Table::keyPressEvent(event);
    } else if (currentIndex().isValid()) {
        choose(currentIndex(), event->modifiers());
    }
}

void SweepTableView::choose(const QModelIndex& index, Qt::KeyboardModifiers modifiers) {
    const QModelIndex cell = sorted_->mapToSource(index);
    const auto& line = rows_.at(static_cast<std::size_t>(cell.row()));
    if (const SweepRow* row = line.at(line.size() == 1 ? 0 : static_cast<std::size_t>(cell.column())))
        emit chosen(row, modifiers);
}

void SweepTableView::fill(const QStringList& titles, int textColumns, std::vector<std::vector<RowsModel::Cell>> cells) {
    auto* model = new RowsModel(titles, textColumns, this);
    model->setRows(std::move(cells));
    const std::unique_ptr<QAbstractItemModel> old(sorted_->sourceModel());
    sorted_->setSourceModel(model);
    resizeColumnsToContents();
}

void SweepTableView::clear() {
    rows_.clear();
    fill({}, 0, {});
}

void SweepTableView::showRows(const SweepTable& table) {
    QStringList titles;
    std::vector<const SweepRow*> all;
    all.reserve(table.rows.size());
    for (const SweepRow& row : table.rows) all.push_back(&row);
    std::vector<std::vector<RowsModel::Cell>> cells(all.size());
    const auto addColumn = [&](std::string_view title, const auto& cellOf) {
        titles << toQt(title);
        for (std::size_t i = 0; i < all.size(); ++i) cells[i].push_back(cellOf(*all[i]));
    };
    for (const SweepAxis& each : table.axes) {
        addColumn(axis::title(each.key), [&each](const SweepRow& row) {
            const auto place = std::ranges::find(each.values, row.value(each.key)) - each.values.begin();
            return RowsModel::Cell{
                toQt(each.key == axis::flags ? axis::label(each.key, row.value(each.key)) : row.value(each.key)),
                static_cast<double>(place)};
        });
    }
    const auto textColumns = static_cast<int>(titles.size());
    for (const SweepFigureName& name : sweep_figures) {
        const double highest = highestOf(all, name.figure);
        if (std::ranges::any_of(all, [&](const SweepRow* row) { return figure_of(*row, name.figure).has_value(); }))
            addColumn(name.title,
                      [&](const SweepRow& row) { return figureCell(row, name.figure, highest, QChar(0x2013)); });
    }
    addColumn("Remark", [](const SweepRow& row) {
        return RowsModel::Cell{.text = toQt(remark_text(row)), .quiet = true, .isText = true};
    });
    rows_.clear();
    for (const SweepRow* row : all) rows_.push_back({row});
    fill(titles, textColumns, std::move(cells));
}

void SweepTableView::showGrid(const SweepPlot& byTarget) {
    setSelectionBehavior(SelectItems);
    QStringList titles{toQt(byTarget.x_title)};
    for (const SweepPlot::Series& series : byTarget.series)
        titles << toQt(series.name.empty() ? name_of(byTarget.figure).title : series.name);
    const double highest = highestOf(byTarget.rows(), byTarget.figure);
    std::vector<std::vector<RowsModel::Cell>> cells;
    rows_.clear();
    for (const auto& group : byTarget.groups) {
        const std::size_t index = cells.size();
        cells.push_back({{toQt(group), static_cast<double>(index)}});
        rows_.push_back({nullptr});
        for (const SweepPlot::Series& series : byTarget.series) {
            const SweepRow* row = series.rows[index];
            rows_.back().push_back(row);
            cells.back().push_back(row != nullptr ? figureCell(*row, byTarget.figure, highest, toQt(gap_text(*row)))
                                                  : RowsModel::Cell{});
        }
    }
    fill(titles, 1, std::move(cells));
}

}  // namespace warpbench::gui
