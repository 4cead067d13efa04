#pragma once

#include <QPainter>

namespace warpbench::gui {

/// Draws a word on a baseline as `drawText` does, but keeps its shape for the next time. Shaping words anew would take
/// half of the time to paint a listing.
void drawWord(QPainter& painter, QPointF baseline, const QString& word);

}  // namespace warpbench::gui
