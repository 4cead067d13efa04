#include "compare/diff_painter.hpp"

#include "report/diff_text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QFontMetricsF>
#include <QPainter>
#include <cmath>

namespace warpbench::gui {
namespace {

using Kind = DiffRow::Kind;

constexpr int padding = 8;
constexpr int marginColumns = 5;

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
    return std::max(0, static_cast<int>(static_cast<qreal>(longest + marginColumns + 1) * charWidth_) + padding -
                           columnWidth(width));
}

void DiffPainter::paintRow(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                           const FoldOptions& folds, const Marks& marks, int scrollX) const {
    const Theme& t = theme();
    const int column = columnWidth(area.width());
    const QRect left(0, area.top(), column, area.height());
    const QRect right(area.width() - column, area.top(), column, area.height());
    painter.setFont(font_);
    if (marks.selected) painter.fillRect(area, withAlpha(t.selection, 150));
    for (const auto& [half, cell, lit] :
         {std::tuple{Half::a, left, marks.litA}, std::tuple{Half::b, right, marks.litB}}) {
        if (lit && !marks.selected) painter.fillRect(cell, t.band);
        if (lit) painter.fillRect(cell.left(), cell.top(), 3, cell.height(), t.change);
        paintCell(painter, cell, diff, row, half, folds, scrollX);
    }
    const QRect middle(left.right() + 1, area.top(), right.left() - left.right() - 1, area.height());
    painter.fillRect(middle, t.window);
    painter.setPen(row.kind == Kind::added ? t.accent : (row.kind == Kind::removed ? t.error : t.muted));
    painter.drawText(middle, Qt::AlignCenter, QString(sign_of(row, folds)));
}

void DiffPainter::paintCell(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                            Half half, const FoldOptions& folds, int scrollX) const {
    const auto& cell = half == Half::a ? row.a : row.b;
    if (!cell) return;
    const Theme& t = theme();
    const DiffLine& line = (half == Half::a ? diff.a : diff.b)[cell->line];
    const QColor tint = half == Half::a ? t.error : t.accent;
    const bool whole = row.kind >= Kind::removed;
    if (whole) painter.fillRect(area, withAlpha(tint, 30));
    const qreal y = area.top() + baseline_;
    const QString margin = toQt(margin_text(diff, line)).chopped(line.address || diff.view == DiffView::source ? 1 : 0);
    painter.setPen(t.faint);
    painter.drawText(QPointF(area.left() + padding, y), margin);

    const qreal start = area.left() + padding + (static_cast<qreal>(margin.size()) * charWidth_);
    painter.save();
    painter.setClipRect(QRectF(start - 2, area.top(), area.right() - start + 2, area.height()));
    const QColor quiet = whole ? t.bright : (row.kind == Kind::moved ? t.text : t.muted);
    const bool showsRenames = !folds.hide_renames;
    std::map<std::size_t, std::pair<std::size_t, QColor>> spans;
    for (const TextSpan& span : cell->changed) spans[span.offset] = {span.length, tint};
    for (const TextSpan& span : showsRenames ? std::span(cell->renamed) : std::span<const TextSpan>())
        spans[span.offset] = {span.length, t.warning};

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
    for (const auto& [offset, span] : spans) {
        put(offset, quiet, {});
        put(offset + span.first, row.kind == Kind::repeated ? t.text : t.bright,
            withAlpha(span.second, row.kind == Kind::repeated ? 28 : 64));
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
