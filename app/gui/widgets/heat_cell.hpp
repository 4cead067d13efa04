#pragma once

#include <QRectF>
#include <cstdint>

class QPainter;

namespace warpbench::gui {

/// Paints `samples` as a share of `all`. The ground is hotter the nearer they come to `most`, the largest count in any
/// such cell.
void paintHeatCell(QPainter& painter, const QRectF& cell, std::uint64_t samples, std::uint64_t most, std::uint64_t all);

}  // namespace warpbench::gui
