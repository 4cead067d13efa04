#include "widgets/heat_cell.hpp"

#include "findings/findings.hpp"
#include "model/profile.hpp"
#include "report/trace/access_figures.hpp"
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

void paintTrafficCell(QPainter& painter, const QRectF& cell, const TracedAccess& access) {
    const Theme& colors = theme();
    const double waste = access.waste();
    if (waste > 0) {
        const QRectF ground = cell.adjusted(0, 1, 0, 0);
        painter.fillRect(ground, withAlpha(colors.error, qRound(110 * waste)));
        // The bar gives the share of waste to those who cannot see the colour.
        painter.fillRect(QRectF(ground.left(), ground.bottom() - 2, ground.width() * waste, 2), colors.error);
    }
    painter.setPen(waste > 0 ? colors.bright : colors.muted);
    // A count of one digit is indented, so that the nouns line up.
    const QString text = (access.used.value_or(0) < 10 ? " " : "") + toQt(request_text(access));
    painter.drawText(cell.adjusted(2, 0, 0, -1), Qt::AlignVCenter | Qt::TextDontClip, text);
}

}  // namespace warpbench::gui
