#pragma once

#include <QRectF>
#include <cstdint>

class QPainter;

namespace warpbench {
struct TracedAccess;
}  // namespace warpbench

namespace warpbench::gui {

/// Paints `samples` as a share of `all`. The ground is hotter the nearer they come to `most`, the largest count in any
/// such cell.
void paintHeatCell(QPainter& painter, const QRectF& cell, std::uint64_t samples, std::uint64_t most, std::uint64_t all);

/// The width of a cell that holds the longest text of `paintTrafficCell`, in characters of a fixed font.
constexpr int trafficCellColumns = 15;
/// Paints what one request of a traced access costs. The ground is hotter the more of that is waste.
void paintTrafficCell(QPainter& painter, const QRectF& cell, const TracedAccess& access);

}  // namespace warpbench::gui
