#include "widgets/rows_model.hpp"

#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace warpbench::gui {
namespace {

constexpr int textCellAlignment = (Qt::AlignLeft | Qt::AlignVCenter).toInt();
constexpr int figureCellAlignment = (Qt::AlignRight | Qt::AlignVCenter).toInt();

}  // namespace

RowsModel::RowsModel(QStringList titles, int textColumns, QObject* parent)
    : QAbstractTableModel(parent), titles_(std::move(titles)), textColumns_(textColumns) {}

void RowsModel::setRows(std::vector<std::vector<Cell>> rows) {
    beginResetModel();
    rows_ = std::move(rows);
    for (auto& row : rows_) row.resize(static_cast<std::size_t>(titles_.size()));
    endResetModel();
}

void RowsModel::replaceRows(int first, int count, std::vector<std::vector<Cell>> rows) {
    for (auto& row : rows) row.resize(static_cast<std::size_t>(titles_.size()));
    const int newCount = static_cast<int>(rows.size());
    const int kept = std::min(count, newCount);
    if (kept > 0) {
        std::move(rows.begin(), rows.begin() + kept, rows_.begin() + first);
        emit dataChanged(index(first, 0), index(first + kept - 1, columnCount() - 1));
    }
    if (newCount > kept) {
        beginInsertRows({}, first + kept, first + newCount - 1);
        rows_.insert(rows_.begin() + first + kept, std::make_move_iterator(rows.begin() + kept),
                     std::make_move_iterator(rows.end()));
        endInsertRows();
    } else if (count > kept) {
        beginRemoveRows({}, first + kept, first + count - 1);
        rows_.erase(rows_.begin() + first + kept, rows_.begin() + first + count);
        endRemoveRows();
    }
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(titles_.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Cell& cell = rows_.at(static_cast<std::size_t>(index.row())).at(static_cast<std::size_t>(index.column()));
    const bool isText = cell.isText || isTextColumn(index.column());
    switch (role) {
        case Qt::DisplayRole:
            return cell.text;
        case Qt::ToolTipRole:
            if (!cell.help.isEmpty()) return plainTooltip(cell.help);
            return isText ? plainTooltip(cell.text) : QVariant();
        case Qt::TextAlignmentRole:
            return isText ? textCellAlignment : figureCellAlignment;
        case Qt::ForegroundRole:
            if (cell.color != nullptr) return theme().*cell.color;
            return cell.quiet ? theme().muted : theme().text;
        case BarDelegate::shareRole:
            return cell.share;
        case sortRole:
            return cell.order ? QVariant(*cell.order) : cell.text;
        default:
            return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    const auto hasText = [section](const std::vector<Cell>& row) {
        return std::cmp_less(section, row.size()) && row[section].isText;
    };
    const bool isText = isTextColumn(section) || (!rows_.empty() && std::ranges::all_of(rows_, hasText));
    if (role == Qt::TextAlignmentRole) return isText ? textCellAlignment : figureCellAlignment;
    if (role != Qt::DisplayRole) return {};

    // The style sheet measures a title a little too short, so a space is added on the side that is not aligned.
    const QString title = titles_.value(section);
    return isText ? QString(title + ' ') : QString(' ' + title);
}

}  // namespace warpbench::gui
