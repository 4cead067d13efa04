#include "panels/sweep/sweep_tables.hpp"

#include "panels/sweep/sweep_chart.hpp"
#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <limits>

namespace warpbench::gui {
namespace {

double highestOf(std::span<const SweepRow* const> rows, SweepFigure figure) {
    double highest = 1e-9;
    for (const SweepRow* row : rows) highest = std::max(highest, figure_of(*row, figure).value_or(0));
    return highest;
}

bool isInDoubt(const SweepRow& row, SweepFigure figure) {
    return name_of(figure).is_measured && !doubt_mark(row).empty();
}

RowsModel::Cell figureCell(const SweepRow& row, SweepFigure figure, double highest, const QString& otherwise) {
    const auto value = figure_of(row, figure);
    if (!value) return {.text = otherwise, .order = std::numeric_limits<double>::max(), .quiet = true};
    const bool isMarked = name_of(figure).is_measured && row.is_driver_compiled();
    QString text = (isMarked ? "(driver) " : "") + toQt(figure_text(row, figure));
    if (isInDoubt(row, figure)) text.prepend(toQt(doubt_mark(row)) + ' ');
    return {text, value, *value / highest};
}

std::optional<double> bestOf(std::span<const SweepRow* const> rows, SweepFigure figure) {
    std::optional<double> best;
    for (const SweepRow* row : rows) {
        const auto value = figure_of(*row, figure);
        if (!value || isInDoubt(*row, figure)) continue;
        if (!best || (is_better_when_higher(figure) ? *value > *best : *value < *best)) best = value;
    }
    return best;
}

/// The heat is 1 for the best cell, and falls steeply with the ratio to it. A scale that ran to the worst cell would
/// let one very slow point make all the others look alike.
double heatOf(const SweepRow& row, SweepFigure figure, double best) {
    const auto value = figure_of(row, figure);
    if (!value || isInDoubt(row, figure)) return 0;
    if (*value == best) return 1;
    return std::pow(std::min(*value, best) / std::max(*value, best), 8);
}

/// Colours a cell by its heat. The best one is also outlined, for those who cannot see the colour.
class HeatMapDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const double heat = index.data(BarDelegate::shareRole).toDouble();
        QStyledItemDelegate::paint(painter, option, index);
        if (heat <= 0) return;
        const QRect cell = option.rect.adjusted(1, 1, -1, -1);
        painter->save();
        painter->fillRect(cell, withAlpha(theme().accent, 8 + qRound(100 * heat)));
        painter->setPen(QPen(theme().bright, 1.5));
        if (heat == 1) painter->drawRect(cell.adjusted(1, 1, -1, -1));
        painter->restore();
    }
};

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
    const std::size_t column = line.size() == 1 ? 0 : static_cast<std::size_t>(cell.column());
    if (const SweepRow* row = line.at(column)) emit chosen(row, modifiers);
}

void SweepTableView::fill(const QStringList& titles, int textColumns, std::vector<std::vector<RowsModel::Cell>> cells) {
    auto* model = new RowsModel(titles, textColumns, this);
    model->setRows(std::move(cells));
    // The old model is deleted on return, when `sorted_` no longer uses it.
    const std::unique_ptr<QAbstractItemModel> old(sorted_->sourceModel());
    sorted_->setSourceModel(model);
    // A search has a thousand rows, and measuring them all would stall the window each time that points come in.
    horizontalHeader()->setResizeContentsPrecision(50);
    resizeColumnsToContents();
}

void SweepTableView::clear() {
    rows_.clear();
    fill({}, 0, {});
}

void SweepTableView::showRows(const SweepTable& table) {
    QStringList titles;
    const std::vector<const SweepRow*> all = table.all_rows();
    std::vector<std::vector<RowsModel::Cell>> cells(all.size());
    const auto addColumn = [&](std::string_view title, const auto& cellOf) {
        titles << toQt(title);
        for (std::size_t i = 0; i < all.size(); ++i) cells[i].push_back(cellOf(*all[i]));
    };
    for (const SweepAxis& each : table.axes) {
        if (each.values.size() == 1) continue;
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

void SweepTableView::showHeatMap(const SweepTable& table, const SweepPlot& plot) {
    if (selectionBehavior() != SelectItems) {
        setSelectionBehavior(SelectItems);
        setItemDelegate(new HeatMapDelegate(this));
        verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height());
    }
    QStringList titles{toQt(plot.x_title)};
    for (const SweepPlot::Series& series : plot.series)
        titles << toQt(series.name.empty() ? name_of(plot.figure).title : series.name);
    const std::optional<double> best = bestOf(plot.rows(), plot.figure);
    std::vector<std::vector<RowsModel::Cell>> cells;
    rows_.clear();
    for (const auto& group : plot.groups) {
        const std::size_t index = cells.size();
        cells.push_back({{toQt(group), static_cast<double>(index)}});
        rows_.push_back({nullptr});
        for (const SweepPlot::Series& series : plot.series) {
            const SweepRow* row = series.rows[index];
            rows_.back().push_back(row);
            RowsModel::Cell& cell = cells.back().emplace_back();
            if (row == nullptr) continue;
            cell = figureCell(*row, plot.figure, 1, toQt(gap_text(*row)));
            cell.share = best ? heatOf(*row, plot.figure, *best) : 0;
            cell.help = rowDetails(table, *row);
        }
    }
    fill(titles, 1, std::move(cells));
    for (int column = 1; column < titles.size(); ++column)
        setColumnWidth(column, std::max(columnWidth(column), 6 * fontMetrics().height()));
}

}  // namespace warpbench::gui
