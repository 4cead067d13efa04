#pragma once

#include <QRectF>
#include <cstdint>

class QPainter;

namespace warpbench {
struct TracedAccess;
}  // namespace warpbench

namespace warpbench::gui {

/// Paints `samples` as a share of `all`. The background gets redder as `samples` nears `most`, which is the largest
/// count in any such cell.
void paintHeatCell(QPainter& painter, const QRectF& cell, std::uint64_t samples, std::uint64_t most, std::uint64_t all);

/// The width of a cell that holds the longest text of `paintTrafficCell`, in characters of a fixed font.
constexpr int trafficCellColumns = 15;
/// Paints what one request of a traced access costs. The more of that cost is waste, the redder the background is.
void paintTrafficCell(QPainter& painter, const QRectF& cell, const TracedAccess& access);

}  // namespace warpbench::gui
