#pragma once

#include <QPainter>

namespace warpbench::gui {

/// Draws a word on a baseline as `drawText` does, but caches the layout of its glyphs. Without the cache, laying out
/// words would take half of the time that painting a listing takes.
void drawWord(QPainter& painter, QPointF baseline, const QString& word);

}  // namespace warpbench::gui
