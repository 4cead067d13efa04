#include "panels/listing/listing_gutter.hpp"

#include "analysis/control_bits.hpp"
#include "findings/heat.hpp"
#include "report/trace/access_figures.hpp"
#include "widgets/code_text.hpp"
#include "widgets/heat_cell.hpp"
#include "widgets/pressure_bar.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QCoreApplication>
#include <QPainter>
#include <QPolygonF>
#include <algorithm>
#include <array>
#include <cmath>

namespace warpbench::gui {
namespace {

void paintControlBits(QPainter& painter, const ListingLayout& layout, const ControlBits& bits, qreal baseline) {
    const Theme& colors = theme();
    const auto put = [&](int column, const QString& text, const QColor& color) {
        painter.setPen(color);
        drawWord(painter, QPointF(layout.controlX + (column * layout.charWidth), baseline), text);
    };
    constexpr int longStall = 6;
    put(0, QString::number(bits.stall).rightJustified(2), bits.stall >= longStall ? colors.text : colors.faint);
    if (bits.yield) put(ListingLayout::yieldColumn, QStringLiteral("y"), colors.faint);
    if (bits.write_barrier) put(ListingLayout::writeColumn, QString::number(*bits.write_barrier), colors.type);
    if (bits.read_barrier) put(ListingLayout::readColumn, QString::number(*bits.read_barrier), colors.muted);
    for (int barrier = 0; barrier < scoreboard_count; ++barrier) {
        if (bits.waits_for(barrier)) put(ListingLayout::waitColumn + barrier, QString::number(barrier), colors.warning);
    }
}

void paintJump(QPainter& painter, const ListingLayout& layout, const Jump& jump, qreal fromY, qreal toY,
               const QPen& pen) {
    const qreal x = layout.laneX(jump.lane) + 0.5;
    const qreal end = layout.lanesEnd - 2;
    const qreal head = layout.laneWidth * 0.6;
    painter.setPen(pen);
    painter.drawPolyline(QPolygonF({{end, fromY}, {x, fromY}, {x, toY}, {end - head, toY}}));
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({{end + 1, toY}, {end - head - 1, toY - head}, {end - head - 1, toY + head}}));
    painter.setBrush(Qt::NoBrush);
}

/// Jumps are painted in this order, so that the more important lie on top.
enum class JumpEmphasis : std::uint8_t { plain, loop, current };

JumpEmphasis emphasisOf(const Jump& jump, int currentRow) {
    if (std::cmp_equal(jump.from_row, currentRow) || std::cmp_equal(jump.to_row, currentRow))
        return JumpEmphasis::current;
    return jump.closes_loop ? JumpEmphasis::loop : JumpEmphasis::plain;
}

}  // namespace

void paintColumns(QPainter& painter, const ListingLayout& layout, const ListingContent& content, std::size_t row,
                  int top) {
    if (!content.hasAddresses()) return;
    const ListingRow& listed = content.rows()[row];
    painter.setPen(theme().faint);
    drawWord(painter, QPointF(layout.addressX, top + layout.baseline), addressText(listed));
    const auto instruction = content.outline()->instruction_on(row);
    if (!instruction) return;
    if (content.traced) {
        if (const auto access = content.accessOf(*content.traced, row); access && layout.trafficWidth > 0)
            paintTrafficCell(painter, QRectF(ListingLayout::margin, top, layout.trafficWidth, layout.rowHeight),
                             *access);
    } else if (const Counters* counters = content.countersOf(row)) {
        const QRectF cell(ListingLayout::margin, top, layout.heatWidth, layout.rowHeight);
        paintHeatCell(painter, cell, counters->samples(), content.heat->most_samples(),
                      content.heat->total().samples());
        painter.setPen(counters->executed > 0 ? theme().muted : theme().faint);
        drawWord(painter, QPointF(cell.right() + (layout.charWidth / 2), top + layout.baseline),
                 toQt(format_count(counters->executed)).rightJustified(6));
    }
    if (layout.columns.liveRegisters && content.pressure) {
        paintPressureBar(painter, QRectF(layout.liveX, top, layout.liveWidth, layout.rowHeight),
                         content.pressure->live[*instruction], content.pressure->peak);
    } else if (layout.columns.liveRegisters) {
        painter.setPen(theme().faint);
        drawWord(painter, QPointF(layout.liveX + layout.liveWidth - layout.charWidth - 3, top + layout.baseline),
                 QStringLiteral("\u2026"));
    }
    if (layout.columns.controlBits) paintControlBits(painter, layout, control_bits(listed), top + layout.baseline);
}

void paintJumps(QPainter& painter, const ListingLayout& layout, const ListingContent& content, int firstRow,
                int rowCount, int currentRow) {
    if (content.outline() == nullptr) return;
    const Theme& colors = theme();
    const auto place = [&](std::size_t row) { return std::clamp(static_cast<int>(row) - firstRow, -1, rowCount + 1); };
    const auto middle = [&](std::size_t row) {
        return (place(row) * layout.rowHeight) + std::floor(layout.rowHeight / 2.0) + 0.5;
    };
    const std::array pens{std::pair(JumpEmphasis::plain, QPen(colors.faint, 1)),
                          std::pair(JumpEmphasis::loop, QPen(colors.accent, 1.6)),
                          std::pair(JumpEmphasis::current, QPen(colors.bright, 1.6))};
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [emphasis, pen] : pens) {
        for (const Jump& jump : content.outline()->jumps) {
            const bool outOfSight = place(jump.from_row) == place(jump.to_row) && jump.from_row != jump.to_row;
            if (outOfSight || emphasisOf(jump, currentRow) != emphasis) continue;
            paintJump(painter, layout, jump, middle(jump.from_row), middle(jump.to_row), pen);
        }
    }
    painter.restore();
}

void paintColumnTitles(QPainter& painter, const ListingLayout& layout, const QRect& area) {
    const auto put = [&](qreal x, const char* title) {
        painter.drawText(QRectF(x, 0, area.width(), area.height()), Qt::AlignVCenter,
                         QCoreApplication::translate("Listing", title));
    };
    if (layout.trafficWidth > 0) put(ListingLayout::margin, "Traced / ideal");
    if (layout.heatWidth > 0) {
        put(ListingLayout::margin, "Samples");
        put(ListingLayout::margin + layout.heatWidth + (layout.charWidth / 2), "Executed");
    }
    if (layout.columns.liveRegisters) put(layout.liveX, "Live");
    if (layout.columns.controlBits) {
        put(layout.controlX, "Stall");
        put(layout.controlX + ((ListingLayout::writeColumn - 0.4) * layout.charWidth), "Wr");
        put(layout.controlX + ((ListingLayout::readColumn - 0.4) * layout.charWidth), "Rd");
        put(layout.controlX + (ListingLayout::waitColumn * layout.charWidth), "Waits");
    }
    put(layout.addressX, "Addr");
    put(layout.lanesEnd + (layout.predicateColumns * layout.charWidth), "Instruction");
}

}  // namespace warpbench::gui
