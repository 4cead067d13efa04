#pragma once

#include <QRectF>

class QPainter;

namespace warpbench::gui {

/// Paints a count of live registers beside a bar of its share of `peak`, in the painter's font.
void paintPressureBar(QPainter& painter, const QRectF& cell, int live, int peak);

}  // namespace warpbench::gui
