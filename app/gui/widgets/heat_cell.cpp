#include "widgets/heat_cell.hpp"

#include "findings/findings.hpp"
#include "model/profile.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QPainter>
#include <cmath>

namespace warpbench::gui {

void paintHeatCell(QPainter& painter, const QRectF& cell, std::uint64_t samples, std::uint64_t most,
                   std::uint64_t all) {
    const double share = share_of(samples, all);
    // A smaller share would read as 0.0%.
    if (share < 0.0005) return;
    const Theme& colors = theme();
    // Without the square root, one hot spot would leave all other cells equally cold.
    const double heat = std::sqrt(share_of(samples, most));
    painter.fillRect(cell.adjusted(0, 1, 0, -1), withAlpha(colors.error, qRound(135 * heat)));
    painter.setPen(share >= notable_share ? colors.bright : colors.faint);
    painter.drawText(cell.adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter, toQt(format_share(share)));
}

}  // namespace warpbench::gui
