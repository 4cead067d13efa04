#include "panels/listing/lanes_view.hpp"

#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>

namespace warpbench::gui {
namespace {

/// The view is as high as this many rows with lane numbers in them. Any more rows are squeezed.
constexpr int numberedLaneRows = 8;
constexpr int laneLabelGap = 6;

QFont laneNumberFont(QFont font) {
    font.setPointSizeF(font.pointSizeF() * 0.78);
    return font;
}

int laneRowHeight(const QFont& numberFont) {
    return QFontMetrics(numberFont).capHeight() + 5;
}

/// Where the cells of a picture lie, in whole pixels so that their edges are sharp.
class LaneGrid {
public:
    LaneGrid(const LanePicture& picture, const QRect& area, int textRowHeight) : picture_(picture), area_(area) {
        // A break takes this share of a column.
        constexpr double breakShare = 0.2;
        const double columns = picture.columns + (breakShare * static_cast<double>(picture.breaks.size()));
        columnWidth_ = std::min(area.width() / columns, 4.0 * textRowHeight);
        breakWidth_ = columnWidth_ * breakShare;
        rowHeight_ = std::min(static_cast<double>(area.height()) / picture.rows, 2.0 * textRowHeight);
    }

    QRect cells(int column, int row, int columns, int rows) const {
        const auto breaks = std::ranges::upper_bound(picture_.breaks, column) - picture_.breaks.begin();
        const double left = area_.left() + (column * columnWidth_) + (static_cast<double>(breaks) * breakWidth_);
        const double bottom = area_.bottom() + 1 - (row * rowHeight_);
        return {QPoint(qRound(left), qRound(bottom - (rows * rowHeight_)) + 1),
                QPoint(qRound(left + (columns * columnWidth_)) - 2, qRound(bottom) - 1)};
    }
    /// The columns from `first` to `last`, at the full height of the view.
    QRect columns(int first, int last) const {
        return {QPoint(cells(first, 0, 1, 1).left(), area_.top() + 1), cells(last, 0, 1, 1).bottomRight()};
    }
    const QRect& area() const { return area_; }

private:
    const LanePicture& picture_;
    QRect area_;
    double columnWidth_ = 0;
    double breakWidth_ = 0;
    double rowHeight_ = 0;
};

void paintLanePiece(QPainter& painter, const LaneGrid& grid, const LanePicture::Piece& piece) {
    const Theme& colors = theme();
    const QRect cell = grid.cells(piece.column, piece.row, piece.columns, piece.rows);
    const QColor color = piece.is_conflict ? colors.error : colors.accent;
    const bool isFull = piece.filled >= 1;
    if (isFull) {
        painter.fillRect(cell, color);
    } else {
        painter.fillRect(QRect(cell.topLeft(), QSize(qRound(cell.width() * piece.filled), cell.height())),
                         withAlpha(color, 150));
    }

    const QFontMetrics metrics = painter.fontMetrics();
    QString label = toQt(lanes_label(piece.lanes));
    if (metrics.horizontalAdvance(label) > cell.width() + 1) label = toQt(first_lane_label(piece.lanes));
    if (metrics.horizontalAdvance(label) > cell.width() + 1 || cell.height() < metrics.capHeight() + 2) return;
    painter.setPen(isFull ? colors.base : colors.bright);
    painter.drawText(QPointF(cell.left() + ((cell.width() - metrics.horizontalAdvance(label)) / 2.0),
                             cell.top() + ((cell.height() + metrics.capHeight()) / 2.0)),
                     label);
}

/// Draws a labelled bracket under each gap between sectors. A label moves right if it would overlap the one before.
void paintSectorGaps(QPainter& painter, const LaneGrid& grid, const LanePicture& picture) {
    const QFontMetrics metrics = painter.fontMetrics();
    const int top = grid.area().bottom() + 2;
    int firstFreeX = grid.area().left();
    for (const LanePicture::Span& gap : picture.gaps) {
        const int left = grid.columns(gap.first, gap.first).center().x();
        const int right = grid.columns(gap.last, gap.last).center().x();
        painter.setPen(theme().faint);
        painter.drawPolyline(QPolygon({{left, top}, {left, top + 2}, {right, top + 2}, {right, top}}));
        const QString text = toQt(gap.text);
        const int width = metrics.horizontalAdvance(text);
        const int x = std::max(firstFreeX, std::min((left + right - width) / 2, grid.area().right() - width));
        painter.setPen(theme().text);
        painter.drawText(x, top + 3 + metrics.ascent(), text);
        firstFreeX = x + width + (2 * laneLabelGap);
    }
}

void paintBankLabels(QPainter& painter, const LaneGrid& grid, const LanePicture& picture) {
    const QFontMetrics metrics = painter.fontMetrics();
    const bool hasRoomForAll = grid.columns(0, 0).width() >= metrics.horizontalAdvance("00") + 2;
    painter.setPen(theme().muted);
    for (int bank = 0; bank < picture.columns; bank += hasRoomForAll ? 1 : 4) {
        const QRect column = grid.columns(bank, bank);
        painter.drawText(QRect(column.left(), column.bottom() + 3, column.width(), metrics.height()),
                         Qt::AlignHCenter | Qt::TextDontClip, QString::number(bank));
    }
    for (const LanePicture::Span& group : picture.groups) {
        const QRect rows = grid.cells(0, group.first, picture.columns, group.last - group.first + 1);
        painter.setPen(theme().faint);
        painter.drawLine(rows.left(), rows.top() - 1, rows.right(), rows.top() - 1);
        painter.setPen(theme().muted);
        painter.drawText(QRect(0, rows.top(), rows.left() - laneLabelGap, rows.height()),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, toQt(group.text));
    }
}

/// Labels the tallest stack of lanes, for pictures whose rows are too thin to hold the lane numbers.
void paintTallestStack(QPainter& painter, const LaneGrid& grid, const LanePicture::Span& stack) {
    const QRect columns = grid.columns(stack.first, stack.last);
    const bool goesRight = columns.center().x() < grid.area().center().x();
    const QString text = goesRight ? QStringLiteral("\u2190 %1").arg(toQt(stack.text))
                                   : QStringLiteral("%1 \u2192").arg(toQt(stack.text));
    QRect box(0, 0, painter.fontMetrics().horizontalAdvance(text) + (2 * laneLabelGap), painter.fontMetrics().height());
    box.moveTop(columns.top() + laneLabelGap);
    box.moveLeft(goesRight ? columns.right() + 2 : columns.left() - box.width() - 1);
    painter.fillRect(box, withAlpha(theme().window, 235));
    painter.setPen(theme().bright);
    painter.drawText(box, Qt::AlignCenter, text);
}

}  // namespace

LanesView::LanesView() {
    setAccessibleName(tr("Lanes of the selected access"));
    const QFont numbers = laneNumberFont(font());
    setFixedHeight((numberedLaneRows * laneRowHeight(numbers)) + QFontMetrics(numbers).height() + laneLabelGap);
}

void LanesView::setSample(const AccessSample& sample) {
    picture_ = lane_picture(sample);
    space_ = sample.space;
    update();
}

void LanesView::setDimmed(bool dimmed) {
    dimmed_ = dimmed;
    update();
}

void LanesView::paintEvent(QPaintEvent* /*event*/) {
    if (picture_.pieces.empty()) return;
    QPainter painter(this);
    painter.setOpacity(dimmed_ ? 0.6 : 1);
    painter.setFont(laneNumberFont(font()));
    const int rowHeight = laneRowHeight(painter.font());
    const int left = picture_.groups.empty() ? 0 : painter.fontMetrics().horizontalAdvance("00-000") + laneLabelGap;
    const LaneGrid grid(picture_, QRect(left, 0, width() - left, numberedLaneRows * rowHeight), rowHeight);

    for (int column = 0; column < picture_.columns; ++column)
        painter.fillRect(grid.columns(column, column), withAlpha(theme().border, 170));
    for (const LanePicture::Piece& piece : picture_.pieces) paintLanePiece(painter, grid, piece);
    if (space_ == MemorySpace::shared) {
        paintBankLabels(painter, grid, picture_);
    } else {
        paintSectorGaps(painter, grid, picture_);
    }
    painter.setFont(font());
    if (picture_.rows > numberedLaneRows && !picture_.tallest.text.empty())
        paintTallestStack(painter, grid, picture_.tallest);
}

}  // namespace warpbench::gui
