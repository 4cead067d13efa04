#include "panels/project/project_table.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <algorithm>

namespace warpbench::gui {
namespace {

/// Lets the message of a file's row run on over the columns of figures, which that row leaves empty. `setSpan` cannot
/// do this, because a span does not move when the rows are sorted. The delegate also cuts long paths at their start.
class ProjectCellDelegate : public QStyledItemDelegate {
public:
    explicit ProjectCellDelegate(ProjectTable& table) : QStyledItemDelegate(&table), table_(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (index.column() == ProjectRow::sourceColumn) {
            QStyleOptionViewItem ofPath = option;
            ofPath.textElideMode = Qt::ElideLeft;
            QStyledItemDelegate::paint(painter, ofPath, index);
            return;
        }
        if (table_.projectRowAt(index)->kernel != nullptr) {
            QStyledItemDelegate::paint(painter, option, index);
            return;
        }
        QStyleOptionViewItem wide = option;
        wide.rect.setLeft(table_.columnViewportPosition(ProjectRow::kernelColumn));
        wide.rect.setRight(table_.horizontalHeader()->length() - table_.horizontalHeader()->offset() - 1);
        wide.textElideMode = Qt::ElideRight;
        painter->save();
        painter->setClipRect(option.rect, Qt::IntersectClip);
        QStyledItemDelegate::paint(painter, wide, index.siblingAtColumn(ProjectRow::kernelColumn));
        painter->restore();
    }

private:
    const ProjectTable& table_;
};

}  // namespace

ProjectTable::ProjectTable() : Table(tr("Kernels of the project")) {
    sorted_->showIn(*this);
    setItemDelegate(new ProjectCellDelegate(*this));
    setVerticalScrollMode(ScrollPerItem);
    // The instances of one template often differ only at the end.
    setTextElideMode(Qt::ElideMiddle);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    setColumnHidden(ProjectRow::standingColumn, true);
}

void ProjectTable::setFiles(const ProjectFiles& files) {
    int scrolled = verticalScrollBar()->value();
    const int scrolledSideways = horizontalScrollBar()->value();
    const std::optional<ProjectRow> top = projectRowAt(sorted_->index(scrolled, 0));
    const QVariant keyOfTop = sorted_->index(scrolled, sorted_->sortColumn()).data(RowsModel::sortRole);
    const std::optional<ProjectRow> selected = projectRowAt(selectedIndexes().value(0));

    model_->setFiles(files);
    fitColumns();
    if (selected) {
        const QModelIndex now = shownIndexOf(*selected);
        if (now.isValid() && now.row() != currentIndex().row()) setCurrentIndex(now);
        // If the selected kernel has gone, its neighbour must not become selected. A waiting file's row does pass its
        // selection on, to the file's first kernel.
        if (!now.isValid() && selected->kernel != nullptr) clearSelection();
    }

    // The top row in sight stays on top when rows arrive above it. If its own sort key has changed, it may have moved
    // far away, and the view does not follow it.
    if (scrolled > 0 && top) {
        const QModelIndex now = shownIndexOf(*top);
        const QVariant key = now.siblingAtColumn(sorted_->sortColumn()).data(RowsModel::sortRole);
        if (now.isValid() && key == keyOfTop) scrolled = now.row();
    }
    // The range of the scroll bar would otherwise follow the rows only later.
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    horizontalScrollBar()->setValue(scrolledSideways);
}

void ProjectTable::setComparing(bool isComparing) {
    if (isComparing_ == isComparing) return;
    isComparing_ = isComparing;
    setColumnHidden(ProjectRow::standingColumn, !isComparing);
    sortByColumn(isComparing ? ProjectRow::standingColumn : -1, Qt::AscendingOrder);
    sorted_->setWords(filter_, isComparing_);
}

void ProjectTable::setFilter(const QString& typed) {
    filter_ = typed;
    sorted_->setWords(filter_, isComparing_);
    scrollToTop();
}

std::optional<ProjectRow> ProjectTable::projectRowAt(const QModelIndex& index) const {
    if (!index.isValid()) return std::nullopt;
    return model_->row(sorted_->mapToSource(index).row());
}

QModelIndex ProjectTable::shownIndexOf(const ProjectRow& row) const {
    return sorted_->mapFromSource(model_->index(model_->indexOf(row), 0));
}

void ProjectTable::resizeEvent(QResizeEvent* event) {
    Table::resizeEvent(event);
    fitColumns();
}

/// Qt would measure only the rows near those in sight, and would leave more room around the titles.
int ProjectTable::widthNeededBy(int column) const {
    constexpr int padding = 20;
    constexpr int roomForSortMark = 9;
    const QString title = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    const int ofTitle = horizontalHeader()->fontMetrics().horizontalAdvance(title.trimmed()) + roomForSortMark;
    return std::max(ofTitle, fontMetrics().horizontalAdvance(model_->longestText(column))) + padding;
}

/// The names share the room that the figures leave. In a narrow panel they keep enough to be read, and the figures
/// scroll.
void ProjectTable::fitColumns() {
    constexpr int leastForNames = 220;
    int room = viewport()->width();
    for (int column = ProjectRow::standingColumn; column < ProjectRow::columnCount; ++column) {
        if (isColumnHidden(column)) continue;
        setColumnWidth(column, widthNeededBy(column));
        room -= columnWidth(column);
    }
    room = std::max(room, leastForNames);
    const int mostForSource = std::max(room * 2 / 5, room - widthNeededBy(ProjectRow::kernelColumn));
    const int ofSource = std::min(widthNeededBy(ProjectRow::sourceColumn), mostForSource);
    setColumnWidth(ProjectRow::sourceColumn, ofSource);
    setColumnWidth(ProjectRow::kernelColumn, room - ofSource);
}

}  // namespace warpbench::gui
