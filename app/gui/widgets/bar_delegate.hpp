#pragma once

#include <QStyledItemDelegate>

namespace warpbench::gui {

/// Draws a bar under a cell's figure. The model gives the bar's length in `shareRole`, as a share from 0 to 1.
class BarDelegate : public QStyledItemDelegate {
public:
    static constexpr int shareRole = Qt::UserRole + 100;
    /// The model may give the bar a colour of its own for this role.
    static constexpr int colorRole = shareRole + 1;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace warpbench::gui
