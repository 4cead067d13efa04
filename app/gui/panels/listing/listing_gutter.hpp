#pragma once

#include "panels/listing/listing_layout.hpp"

class QPainter;

namespace warpbench::gui {

/// Draws the counters, live registers, control bits and address of one row, whose top is at `top`.
void paintColumns(QPainter& painter, const ListingLayout& layout, const ListingContent& content, std::size_t row,
                  int top);

/// Draws the jumps that pass the rows from `firstRow` on. Those that start or end at `currentRow` stand out.
void paintJumps(QPainter& painter, const ListingLayout& layout, const ListingContent& content, int firstRow,
                int rowCount, int currentRow);

void paintColumnTitles(QPainter& painter, const ListingLayout& layout, const QRect& area);

}  // namespace warpbench::gui
