#include "panels/listing/listing_painter.hpp"

#include "findings/findings.hpp"
#include "findings/heat.hpp"
#include "panels/listing/listing_gutter.hpp"
#include "widgets/code_text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int edgeBarWidth = 3;

class RowPainter {
public:
    RowPainter(QPainter& painter, const ListingLayout& layout, const ListingContent& content, const ListingMarks& marks,
               std::size_t index, int top)
        : painter_(painter),
          layout_(layout),
          content_(content),
          marks_(marks),
          index_(index),
          row_(content.rows()[index]),
          top_(top),
          left_(layout.textX(content, row_)) {}

    /// Paints the band behind a row that is lit, selected or evidence, and returns whether there is one.
    bool paintBand(int width) const {
        const bool lit = std::ranges::binary_search(marks_.lit, index_);
        const bool evidence = std::ranges::binary_search(marks_.evidence, index_);
        const bool selected =
            std::cmp_greater_equal(index_, marks_.firstSelected) && std::cmp_less_equal(index_, marks_.lastSelected);
        const QRect band(0, top_, width, layout_.rowHeight);
        if (selected) {
            painter_.fillRect(band, colors_.selection);
        } else if (evidence) {
            painter_.fillRect(band, withAlpha(colors_.warning, 34));
        } else if (lit) {
            painter_.fillRect(band, colors_.band);
        }

        if (evidence) {
            painter_.fillRect(0, top_, 2 * edgeBarWidth, layout_.rowHeight, colors_.warning);
        } else if (lit) {
            painter_.fillRect(0, top_, edgeBarWidth, layout_.rowHeight, colors_.change);
        }
        return lit || selected || evidence;
    }

    /// Paints the row's text and the remark beside it, and returns the x at which they end.
    qreal paintText() const {
        paintHighlights();
        const auto kind = content_.classOf(index_);
        qreal x = left_;
        for (const auto& [token, text] : content_.shownTokens(row_)) {
            const QColor color =
                token.role == TokenRole::opcode && kind ? colors_.color(*kind) : colors_.color(token.role);
            x = put(x, text, row_.kind == ListingRow::Kind::padding ? colors_.faint : color);
        }
        const qreal remarkX = x + (ListingLayout::remarkGap * layout_.charWidth);
        if (const QString names = content_.namesReadBy(row_); !names.isEmpty()) {
            paintMatches(names, remarkX);
            return put(remarkX, names, colors_.keyword);
        }
        const QString loop = content_.loopRemark(index_);
        return loop.isEmpty() ? x : put(remarkX, loop, colors_.muted);
    }

private:
    QRectF span(qreal left, qsizetype column, qsizetype length) const {
        return {left + (static_cast<qreal>(column) * layout_.charWidth), static_cast<qreal>(top_),
                static_cast<qreal>(length) * layout_.charWidth, static_cast<qreal>(layout_.rowHeight)};
    }

    void paintMatches(const QString& text, qreal left) const {
        if (!marks_.search) return;
        for (const auto& match : marks_.search->globalMatch(text))
            painter_.fillRect(span(left, match.capturedStart(), match.capturedLength()), colors_.match);
    }

    void paintHighlights() const {
        if (marks_.search) paintMatches(content_.shownText(row_), left_);
        for (const Mention& mention : std::ranges::equal_range(marks_.mentions, index_, {}, &Mention::row)) {
            const QRectF box =
                span(left_, content_.shownColumn(row_, mention.offset), static_cast<qsizetype>(mention.length))
                    .adjusted(-1, 1, 1, -1);
            painter_.fillRect(box, withAlpha(colors_.accent, 60));
            painter_.setPen(colors_.accent);
            if (mention.written) painter_.drawRect(box.adjusted(0, 0, 0, -1));
        }
    }

    qreal put(qreal x, const QString& text, const QColor& color) const {
        painter_.setPen(color);
        drawWord(painter_, QPointF(x, top_ + layout_.baseline), text);
        return x + (static_cast<qreal>(text.size()) * layout_.charWidth);
    }

    const Theme& colors_ = theme();
    QPainter& painter_;
    const ListingLayout& layout_;
    const ListingContent& content_;
    const ListingMarks& marks_;
    std::size_t index_;
    const ListingRow& row_;
    int top_;
    qreal left_;
};

/// Names the stall in the window's font, which fits more words than the code's.
void paintStall(QPainter& painter, const StallFacts& stall, const QRect& room) {
    painter.save();
    QFont font = QGuiApplication::font();
    font.setPointSizeF(painter.font().pointSizeF() * 0.85);
    painter.setFont(font);
    painter.setPen(theme().error);
    for (const QString& words : {toQt(stall.words), toQt(stall.brief)}) {
        if (painter.fontMetrics().horizontalAdvance(words) > room.width()) continue;
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, words);
        break;
    }
    painter.restore();
}

}  // namespace

void paintListing(QPainter& painter, const QRect& area, const ListingLayout& layout, const ListingContent& content,
                  const ListingMarks& marks, int firstRow, int scrollX) {
    const Theme& colors = theme();
    painter.fillRect(area, colors.base);
    painter.setFont(layout.font);
    const auto rows = content.rows();
    const auto first = static_cast<std::size_t>(firstRow);
    const int right = area.width() + scrollX - ListingLayout::margin;
    int top = 0;
    for (std::size_t i = first; i < rows.size() && top < area.height(); ++i) {
        const RowPainter row(painter, layout, content, marks, i, top);
        painter.resetTransform();
        painter.setOpacity(1);
        const bool banded = row.paintBand(area.width());
        painter.translate(-scrollX, 0);
        painter.setOpacity(marks.dimmed ? 0.8 : 1);
        paintColumns(painter, layout, content, i, top);
        const qreal textEnd = row.paintText();
        const int room = right - static_cast<int>(textEnd + (2 * layout.charWidth));

        const bool startsOrigin = i == first || rows[i - 1].origin != rows[i].origin;
        const Counters* counters = content.countersOf(i);
        if (counters != nullptr && content.heat->share(*counters) >= notable_share) {
            paintStall(painter, facts_of(counters->ranked_stalls().front()),
                       QRect(right - room, top, room, layout.rowHeight));
        } else if (startsOrigin && room >= 7 * layout.charWidth) {
            painter.setPen(banded ? colors.muted : colors.faint);
            const QString origin = painter.fontMetrics().elidedText(content.shortOrigin(rows[i]), Qt::ElideLeft, room);
            painter.drawText(QPointF(right - painter.fontMetrics().horizontalAdvance(origin), top + layout.baseline),
                             origin);
        }
        top += layout.rowHeight;
    }
    paintJumps(painter, layout, content, firstRow, top / layout.rowHeight, marks.current);
}

}  // namespace warpbench::gui
