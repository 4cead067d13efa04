#include "panels/compare/diff_painter.hpp"

#include "inspect/constant_names.hpp"
#include "report/comparison/diff_text.hpp"
#include "support/text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QCoreApplication>
#include <QFontMetricsF>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <set>

namespace warpbench::gui {
namespace {

constexpr int diffPadding = 8;
constexpr int diffMarginColumns = 5;
/// A row of PTX or SASS has room on its left for the bars of this many nested loops.
constexpr int diffLoopLanes = 3;
constexpr int diffLaneWidth = 3;
/// A row of PTX or SASS keeps this many characters on its right for the number of its source line.
constexpr int diffLineColumns = 4;

QColor signColorOf(DiffRow::Kind kind) {
    if (kind == DiffRow::Kind::added) return theme().accent;
    return kind == DiffRow::Kind::removed ? theme().error : theme().muted;
}

bool isAddedOrRemoved(DiffRow::Kind kind) {
    return kind == DiffRow::Kind::added || kind == DiffRow::Kind::removed;
}

/// Returns the colour of the parts of a row that are not marked as changed.
QColor plainColorOf(DiffRow::Kind kind) {
    if (isAddedOrRemoved(kind)) return theme().bright;
    return kind == DiffRow::Kind::moved ? theme().text : theme().muted;
}

bool spansCover(const std::vector<TextSpan>& spans, std::size_t offset) {
    return std::ranges::any_of(
        spans, [offset](const TextSpan& span) { return offset >= span.offset && offset < span.offset + span.length; });
}

/// Returns where the opcode of an instruction lies, without its modifiers. It is empty for any other line.
TextSpan opcodeSpanOf(const DiffLine& line) {
    if (!line.instruction_class) return {};
    const Piece& mnemonic = line.pieces[line.mnemonic];
    return {mnemonic.offset, before(line.text_of(mnemonic), ".").size()};
}

}  // namespace

/// Paints one side's half of a row.
class DiffPainter::Cell {
public:
    enum class Half : std::uint8_t { a, b };

    Cell(const DiffPainter& metrics, QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
         Half half)
        : metrics_(metrics),
          painter_(painter),
          area_(area),
          diff_(diff),
          kind_(row.kind),
          cell_(half == Half::a ? *row.a : *row.b),
          lines_(half == Half::a ? diff.a : diff.b),
          line_(lines_[cell_.line]),
          tint_(half == Half::a ? colors_.error : colors_.accent) {}

    void paint(const FoldOptions& folds, const CellMarks& marks, int scrollX) const {
        const bool isCode = diff_.view != DiffView::source;
        QString margin = toQt(margin_text(diff_, line_));
        // `margin_text` ends in two spaces, and one is enough here.
        if (!margin.isEmpty()) margin.chop(1);
        const qreal marginX = area_.left() + diffPadding + (isCode ? diffLoopLanes * diffLaneWidth : 0);
        const qreal textX = marginX + widthOf(margin.size());

        if (isAddedOrRemoved(kind_)) painter_.fillRect(area_, withAlpha(tint_, 40));
        if (marks.lit) paintLitMargin(marginX + widthOf(std::max<qsizetype>(0, margin.size() - 1)));
        if (isCode) paintLoopBars();
        put(marginX, margin, marks.lit ? colors_.text : colors_.faint);

        const qreal textEnd = area_.right() - (isCode ? widthOf(diffLineColumns) : 0);
        painter_.save();
        painter_.setClipRect(QRectF(textX - 2, area_.top(), textEnd - textX + 2, area_.height()));
        const qreal remarkX = paintText(textX - scrollX, folds);
        const qreal end = paintRemark(remarkX, marks.names);
        painter_.restore();
        if (isCode) paintSourceLine(end, marks);
    }

private:
    qreal widthOf(qsizetype characters) const { return static_cast<qreal>(characters) * metrics_.charWidth_; }

    qreal put(qreal x, const QString& text, const QColor& color) const {
        painter_.setPen(color);
        painter_.drawText(QPointF(x, area_.top() + metrics_.baseline_), text);
        return x + widthOf(text.size());
    }

    /// Marks a row that comes from the editor's line. Only the margin is lit, so that no change is hidden.
    void paintLitMargin(qreal end) const {
        painter_.fillRect(QRectF(area_.left(), area_.top(), end - area_.left() + 2, area_.height()), colors_.band);
        painter_.fillRect(area_.left(), area_.top(), 3, area_.height(), colors_.change);
    }

    /// Paints a bar for each loop around the line. A bar begins with a hook on the line where its loop starts.
    void paintLoopBars() const {
        for (int depth = 1; depth <= std::min(line_.loop_depth, diffLoopLanes); ++depth) {
            const int x = area_.left() + diffPadding - 2 + ((depth - 1) * diffLaneWidth);
            const bool startsHere = depth == line_.loop_depth && !line_.loop_remark.empty();
            const int top = startsHere ? area_.center().y() : area_.top();
            painter_.fillRect(QRect(QPoint(x, top), QPoint(x, area_.bottom())), colors_.muted);
            if (startsHere) painter_.fillRect(x, top, diffLaneWidth + 1, 1, colors_.muted);
        }
    }

    /// Paints the line in pieces, cut wherever the colour changes, and returns the x at which it ends.
    qreal paintText(qreal x, const FoldOptions& folds) const {
        const TextSpan opcode = opcodeSpanOf(line_);
        const std::vector<TextSpan> renamed = folds.hide_renames ? std::vector<TextSpan>{} : cell_.renamed;
        std::set<std::size_t> cuts{opcode.offset, opcode.offset + opcode.length, line_.text.size()};
        for (const auto* spans : {&cell_.changed, &renamed}) {
            for (const TextSpan& span : *spans) cuts.insert({span.offset, span.offset + span.length});
        }

        const bool isRepeated = kind_ == DiffRow::Kind::repeated;
        std::size_t start = 0;
        for (const std::size_t end : cuts) {
            const QString text = toQt(std::string_view(line_.text).substr(start, end - start));
            const bool isRenamed = spansCover(renamed, start);
            const bool isMarked = isRenamed || spansCover(cell_.changed, start);
            QColor color = plainColorOf(kind_);
            if (isMarked) {
                painter_.fillRect(QRectF(x, area_.top() + 1, widthOf(text.size()), area_.height() - 2),
                                  withAlpha(isRenamed ? colors_.warning : tint_, isRepeated ? 28 : 64));
                color = isRepeated ? colors_.text : colors_.bright;
            }
            if (start >= opcode.offset && start < opcode.offset + opcode.length) {
                // An opcode that has not changed is fainter, so that the changes still catch the eye first.
                const bool standsOut = isMarked || isAddedOrRemoved(kind_);
                color = withAlpha(colors_.color(*line_.instruction_class), standsOut ? 255 : 190);
            }
            x = put(x, text, color);
            start = end;
        }
        return x;
    }

    /// Paints the remark on a loop, or the names of the parameters that the line reads. Returns the x at which it ends.
    qreal paintRemark(qreal textEnd, const ConstantNames* names) const {
        if (!line_.loop_remark.empty()) return put(textEnd + widthOf(2), toQt(line_.loop_remark), colors_.muted);
        const QString read = names != nullptr ? toQt(names->read_by(line_.text)) : QString();
        return read.isEmpty() ? textEnd : put(textEnd + widthOf(1), read, withAlpha(colors_.keyword, 190));
    }

    /// Writes "line 14" at the right edge of the first row of each source line, or just "14" if the row is too long.
    void paintSourceLine(qreal rowEnd, const CellMarks& marks) const {
        const bool continues = cell_.line > 0 && lines_[cell_.line - 1].source_line == line_.source_line;
        if (line_.source_line == 0 || (continues && !marks.followsGap)) return;
        const qreal right = area_.right() - 3;
        QString text = QCoreApplication::translate("DiffPainter", "line %1").arg(line_.source_line);
        if (rowEnd + widthOf(text.size() + 1) > right) text = QString::number(line_.source_line);
        put(right - widthOf(text.size()), text, marks.lit ? colors_.muted : colors_.faint);
    }

    const Theme& colors_ = theme();
    const DiffPainter& metrics_;
    QPainter& painter_;
    QRect area_;
    const ListingDiff& diff_;
    DiffRow::Kind kind_;
    const DiffCell& cell_;
    const std::vector<DiffLine>& lines_;
    const DiffLine& line_;
    QColor tint_;
};

DiffPainter::DiffPainter() : font_(Appearance::instance().codeFont()) {
    // The font is a little smaller than a listing's, because two columns must share the panel.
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
    const bool isCode = diff.view != DiffView::source;
    const std::size_t columns = longest + diffMarginColumns + 1 + (isCode ? diffLineColumns : 0);
    const int padding = diffPadding + (isCode ? diffLoopLanes * diffLaneWidth : 0);
    return std::max(0, static_cast<int>(static_cast<qreal>(columns) * charWidth_) + padding - columnWidth(width));
}

void DiffPainter::paintRow(QPainter& painter, const QRect& area, const ListingDiff& diff, const DiffRow& row,
                           const FoldOptions& folds, const Marks& marks, int scrollX) const {
    const Theme& colors = theme();
    const int column = columnWidth(area.width());
    const QRect left(0, area.top(), column, area.height());
    const QRect right(area.width() - column, area.top(), column, area.height());
    painter.setFont(font_);
    if (row.a) Cell(*this, painter, left, diff, row, Cell::Half::a).paint(folds, marks.a, scrollX);
    if (row.b) Cell(*this, painter, right, diff, row, Cell::Half::b).paint(folds, marks.b, scrollX);
    const QRect middle(left.right() + 1, area.top(), right.left() - left.right() - 1, area.height());
    painter.fillRect(middle, colors.window);
    painter.setPen(signColorOf(row.kind));
    painter.drawText(middle, Qt::AlignCenter, QString(sign_of(row, folds)));
    if (!marks.selected) return;
    // The selected row is most often a change, so it gets a frame and keeps its background.
    painter.setPen(colors.change);
    painter.drawRect(area.adjusted(0, 0, -1, -1));
}

void DiffPainter::paintFold(QPainter& painter, const QRect& area, const QString& text, bool selected) const {
    painter.fillRect(area.adjusted(0, 1, 0, -1), selected ? theme().selection : theme().window);
    painter.setFont(font_);
    painter.setPen(selected ? theme().text : theme().faint);
    painter.drawText(area, Qt::AlignCenter, QStringLiteral("\u2026 %1 \u2026").arg(text));
}

}  // namespace warpbench::gui
