#pragma once

#include "diff/folding.hpp"

#include <QFont>

class QPainter;

namespace warpbench::gui {

/// Draws the rows of a diff in two columns. Only what has changed is in colour.
class DiffPainter {
public:
    struct Marks {
        bool selected = false;
        bool litA = false;
        bool litB = false;
    };

    DiffPainter();

    int rowHeight() const { return rowHeight_; }
    /// Returns by how many pixels the widest line overhangs its column, when both columns share `width`.
    int overflow(const ListingDiff& diff, int width) const;

    void paintRow(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                  const FoldOptions& folds, const Marks& marks, int scrollX) const;
    void paintFold(QPainter& painter, const QRect& area, const QString& text, bool selected) const;

private:
    enum class Half : std::uint8_t { a, b };

    int columnWidth(int width) const;
    void paintCell(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row, Half half,
                   const FoldOptions& folds, int scrollX) const;

    QFont font_;
    qreal charWidth_ = 1;
    qreal baseline_ = 0;
    int rowHeight_ = 1;
};

}  // namespace warpbench::gui
