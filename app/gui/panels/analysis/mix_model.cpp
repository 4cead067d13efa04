#include "panels/analysis/mix_model.hpp"

#include "widgets/bar_delegate.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <algorithm>

namespace warpbench::gui {

void MixModel::setRows(std::vector<Row> rows) {
    beginResetModel();
    rows_ = std::move(rows);
    classes_ = rows_.empty() ? std::vector<InstructionClass>{} : rows_.front().mix.classes();
    // The classes have a fixed order, so that columns stand still from one edit to the next.
    std::ranges::sort(classes_);
    endResetModel();
}

int MixModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int MixModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : firstClassColumn + static_cast<int>(classes_.size());
}

std::optional<InstructionClass> MixModel::classOf(int column) const {
    if (column < firstClassColumn || column >= columnCount()) return std::nullopt;
    return classes_[static_cast<std::size_t>(column - firstClassColumn)];
}

QVariant MixModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Row& shown = row(index.row());
    if (index.column() == nameColumn) return role == Qt::DisplayRole ? shown.name : QVariant();
    const auto kind = classOf(index.column());
    const int count = kind ? shown.mix.of(*kind) : shown.mix.total;
    // A class is a share of its row, and a row's total is a share of the whole function.
    const int whole = kind ? shown.mix.total : rows_.front().mix.total;
    const double share = static_cast<double>(count) / std::max(1, whole);
    switch (role) {
        case Qt::DisplayRole:
            return count > 0 ? count : QVariant();
        case Qt::TextAlignmentRole:
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        case BarDelegate::shareRole:
            return share;
        case BarDelegate::colorRole:
            return kind ? theme().color(*kind) : QVariant();
        case Qt::ToolTipRole:
            if (!kind || count == 0) return {};
            return tr("%1%: %2").arg(100 * share, 0, 'f', 0).arg(toQt(shown.mix.opcodes_text(*kind)));
        default:
            return {};
    }
}

QVariant MixModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    const auto kind = classOf(section);
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>((section == nameColumn ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);

    if (role == Qt::ToolTipRole && kind) return toQt(title_of(*kind));
    if (role != Qt::DisplayRole) return {};
    if (kind) return toQt(title_of(*kind)).remove(QStringLiteral(" memory"));
    return section == nameColumn ? tr("Code") : tr("Instructions");
}

}  // namespace warpbench::gui
