#include "panels/compare/diff_painter.hpp"

#include "report/comparison/diff_text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QFontMetricsF>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <map>

namespace warpbench::gui {
namespace {

constexpr int diffPadding = 8;
constexpr int diffMarginColumns = 5;

QColor signColorOf(DiffRow::Kind kind) {
    if (kind == DiffRow::Kind::added) return theme().accent;
    return kind == DiffRow::Kind::removed ? theme().error : theme().muted;
}

/// Returns the colour of the parts of a row that are not marked as changed.
QColor plainColorOf(DiffRow::Kind kind) {
    if (kind >= DiffRow::Kind::removed) return theme().bright;
    return kind == DiffRow::Kind::moved ? theme().text : theme().muted;
}

struct TintedSpan {
    std::size_t length = 0;
    QColor tint;
};

}  // namespace

DiffPainter::DiffPainter() : font_(Appearance::instance().codeFont()) {
    // Two columns share the room that a listing has to itself.
    font_.setPointSizeF(font_.pointSizeF() * 0.92);
    const QFontMetricsF metrics(font_);
    charWidth_ = metrics.horizontalAdvance('0');
    rowHeight_ = static_cast<int>(std::ceil(metrics.height())) + 2;
    baseline_ = std::round(metrics.ascent()) + 1;
}

int DiffPainter::columnWidth(int width) const {
    return (width - static_cast<int>(2 * charWidth_)) / 2;
}

int DiffPainter::overflow(const ListingDiff& diff, int width) const {
    std::size_t longest = 0;
    for (const auto* lines : {&diff.a, &diff.b}) {
        for (const DiffLine& line : *lines) longest = std::max(longest, line.text.size());
    }
    return std::max(0, static_cast<int>(static_cast<qreal>(longest + diffMarginColumns + 1) * charWidth_) +
                           diffPadding - columnWidth(width));
}

void DiffPainter::paintRow(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                           const FoldOptions& folds, const Marks& marks, int scrollX) const {
    const Theme& colors = theme();
    const int column = columnWidth(area.width());
    const QRect left(0, area.top(), column, area.height());
    const QRect right(area.width() - column, area.top(), column, area.height());
    painter.setFont(font_);
    if (marks.selected) painter.fillRect(area, withAlpha(colors.selection, 150));
    for (const auto& [half, cell, lit] :
         {std::tuple{Half::a, left, marks.litA}, std::tuple{Half::b, right, marks.litB}}) {
        if (lit && !marks.selected) painter.fillRect(cell, colors.band);
        if (lit) painter.fillRect(cell.left(), cell.top(), 3, cell.height(), colors.change);
        paintCell(painter, cell, diff, row, half, folds, scrollX);
    }
    const QRect middle(left.right() + 1, area.top(), right.left() - left.right() - 1, area.height());
    painter.fillRect(middle, colors.window);
    painter.setPen(signColorOf(row.kind));
    painter.drawText(middle, Qt::AlignCenter, QString(sign_of(row, folds)));
}

void DiffPainter::paintCell(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                            Half half, const FoldOptions& folds, int scrollX) const {
    const auto& cell = half == Half::a ? row.a : row.b;
    if (!cell) return;
    const Theme& colors = theme();
    const DiffLine& line = (half == Half::a ? diff.a : diff.b)[cell->line];
    const QColor tint = half == Half::a ? colors.error : colors.accent;
    const bool isOneSided = row.kind >= DiffRow::Kind::removed;
    if (isOneSided) painter.fillRect(area, withAlpha(tint, 30));
    const qreal y = area.top() + baseline_;
    QString margin = toQt(margin_text(diff, line));
    if (line.address || diff.view == DiffView::source) margin.chop(1);
    painter.setPen(colors.faint);
    painter.drawText(QPointF(area.left() + diffPadding, y), margin);

    const qreal start = area.left() + diffPadding + (static_cast<qreal>(margin.size()) * charWidth_);
    painter.save();
    painter.setClipRect(QRectF(start - 2, area.top(), area.right() - start + 2, area.height()));
    const QColor quiet = plainColorOf(row.kind);
    std::map<std::size_t, TintedSpan> spans;
    for (const TextSpan& span : cell->changed) spans[span.offset] = {span.length, tint};
    if (!folds.hide_renames) {
        for (const TextSpan& span : cell->renamed) spans[span.offset] = {span.length, colors.warning};
    }

    qreal x = start - scrollX;
    std::size_t done = 0;
    const auto put = [&](std::size_t end, const QColor& color, const QColor& behind) {
        const QString text = toQt(std::string_view(line.text).substr(done, end - done));
        const qreal width = static_cast<qreal>(text.size()) * charWidth_;
        if (behind.isValid()) painter.fillRect(QRectF(x - 1, area.top() + 1, width + 2, area.height() - 2), behind);
        painter.setPen(color);
        painter.drawText(QPointF(x, y), text);
        x += width;
        done = end;
    };
    const bool isRepeated = row.kind == DiffRow::Kind::repeated;
    for (const auto& [offset, span] : spans) {
        put(offset, quiet, {});
        put(offset + span.length, isRepeated ? colors.text : colors.bright, withAlpha(span.tint, isRepeated ? 28 : 64));
    }
    put(line.text.size(), quiet, {});
    painter.restore();
}

void DiffPainter::paintFold(QPainter& painter, const QRect& area, const QString& text, bool selected) const {
    painter.fillRect(area.adjusted(0, 1, 0, -1), selected ? theme().selection : theme().window);
    painter.setFont(font_);
    painter.setPen(selected ? theme().text : theme().faint);
    painter.drawText(area, Qt::AlignCenter, QStringLiteral("\u2026 %1 \u2026").arg(text));
}

}  // namespace warpbench::gui
