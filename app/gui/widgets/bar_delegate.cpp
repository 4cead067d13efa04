#include "widgets/bar_delegate.hpp"

#include "widgets/theme.hpp"

#include <QPainter>
#include <algorithm>

namespace warpbench::gui {

void BarDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyledItemDelegate::paint(painter, option, index);
    const double share = index.data(shareRole).toDouble();
    if (share <= 0) return;
    // The bar lies below the figure, because an edge behind the digits would cut through them.
    constexpr int thickness = 3;
    QRectF bar = option.rect.adjusted(8, option.rect.height() - thickness - 1, -9, -1);
    bar.setLeft(bar.right() - std::max(1.0, bar.width() * share));
    const QVariant color = index.data(colorRole);
    painter->fillRect(bar, withAlpha(color.isValid() ? color.value<QColor>() : theme().change, 130));
}

}  // namespace warpbench::gui
