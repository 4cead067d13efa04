#include "widgets/pressure_bar.hpp"

#include "widgets/theme.hpp"

#include <QPainter>
#include <algorithm>

namespace warpbench::gui {

void paintPressureBar(QPainter& painter, const QRectF& cell, int live, int peak) {
    const Theme& colors = theme();
    const bool atPeak = live == peak;
    const QRectF inside = cell.adjusted(0, 1, -3, -1);
    // The longest bar ends before the digits, because an edge behind them would cut through them.
    const qreal room = inside.width() - painter.fontMetrics().horizontalAdvance(QString::number(peak)) - 2;
    painter.fillRect(QRectF(inside.left(), inside.top(), room * live / std::max(1, peak), inside.height()),
                     atPeak ? withAlpha(colors.warning, 130) : withAlpha(colors.change, 70));
    painter.setPen(atPeak ? colors.bright : colors.muted);
    painter.drawText(inside, Qt::AlignRight | Qt::AlignVCenter, QString::number(live));
}

}  // namespace warpbench::gui
