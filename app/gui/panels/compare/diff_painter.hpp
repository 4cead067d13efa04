#pragma once

#include "diff/folding.hpp"

#include <QFont>

class QPainter;

namespace warpbench {
class ConstantNames;
}  // namespace warpbench

namespace warpbench::gui {

/// Draws the rows of a diff in two columns. Only changes have a red or green background, and no highlight covers it.
class DiffPainter {
public:
    /// The highlight and the annotations of one side's half of a row.
    struct CellMarks {
        bool lit = false;
        bool followsGap = false;  ///< The row above it is folded away or out of sight.
        const ConstantNames* names = nullptr;
    };

    struct Marks {
        bool selected = false;
        CellMarks a{};
        CellMarks b{};
    };

    DiffPainter();

    int rowHeight() const { return rowHeight_; }
    /// Returns by how many pixels the widest line overhangs its column, when both columns share `width`.
    int overflow(const ListingDiff& diff, int width) const;

    void paintRow(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                  const FoldOptions& folds, const Marks& marks, int scrollX) const;
    void paintFold(QPainter& painter, const QRect& area, const QString& text, bool selected) const;

private:
    class Cell;

    int columnWidth(int width) const;

    QFont font_;
    qreal charWidth_ = 1;
    qreal baseline_ = 0;
    int rowHeight_ = 1;
};

}  // namespace warpbench::gui
