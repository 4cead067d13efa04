#include "widgets/pressure_bar.hpp"

#include "widgets/theme.hpp"

#include <QPainter>
#include <algorithm>

namespace warpbench::gui {

void paintPressureBar(QPainter& painter, const QRectF& cell, int live, int peak) {
    const Theme& colors = theme();
    const bool atPeak = live == peak;
    QColor bar = atPeak ? colors.warning : colors.change;
    bar.setAlpha(atPeak ? 70 : 42);
    painter.fillRect(QRectF(cell.left(), cell.top() + 1, cell.width() * live / std::max(1, peak), cell.height() - 2),
                     bar);
    painter.setPen(atPeak ? colors.bright : colors.muted);
    painter.drawText(cell.adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter, QString::number(live));
}

}  // namespace warpbench::gui
