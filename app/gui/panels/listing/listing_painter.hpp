#pragma once

#include "analysis/mentions.hpp"
#include "panels/listing/listing_layout.hpp"

#include <QRegularExpression>

class QPainter;

namespace warpbench::gui {

/// What is drawn behind and over a listing's text.
struct ListingMarks {
    std::vector<std::size_t> lit;       ///< The rows that come from the editor's line, sorted.
    std::vector<std::size_t> evidence;  ///< The rows that are a finding's evidence, sorted.
    std::vector<Mention> mentions;      ///< The uses of the register that was clicked.
    int firstSelected = -1;
    int lastSelected = -1;
    int current = -1;
    std::optional<QRegularExpression> search;
    bool dimmed = false;
};

/// Draws the rows in sight: their columns, their text, and their source line at the right edge.
void paintListing(QPainter& painter, const QRect& area, const ListingLayout& layout, const ListingContent& content,
                  const ListingMarks& marks, int firstRow, int scrollX);

}  // namespace warpbench::gui
