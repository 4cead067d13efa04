#include "panels/sweep/sweep_chart.hpp"

#include "support/text.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <fmt/format.h>

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QFontMetrics>
#include <QLegend>
#include <QLineF>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <QValueAxis>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

constexpr double groupWidth = 0.76;

/// Qt Charts takes its texts as markup.
QString chartText(const std::string& text) {
    return toQt(text).toHtmlEscaped();
}

/// Writes a value with as many digits as fit over its bar. The label is empty if not even two do.
QString barLabel(double value, const QFontMetrics& metrics, double barWidth) {
    for (const int digits : {3, 2}) {
        const int precision = value < 1 ? 2 : digits;
        QString text = toQt(value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, precision));
        if (metrics.horizontalAdvance(text) < barWidth - 1 && !text.contains('e')) return text;
    }
    return {};
}

}  // namespace

QString rowDetails(const SweepTable& table, const SweepRow& row) {
    std::vector<std::string> lines{table.label(row)};
    for (const auto& [figure, title, unit, isMeasured] : sweep_figures) {
        if (figure_of(row, figure)) lines.push_back(fmt::format("{}: {}", title, figure_text(row, figure)));
        if (const SweptTime* time = row.time(); time != nullptr && figure == SweepFigure::time)
            lines.back() += fmt::format(", quartiles {} to {}, L2 {}", format_time(time->summary.q1),
                                        format_time(time->summary.q3), to_string(time->cache));
        if (figure == SweepFigure::occupancy && figure_of(row, figure))
            lines.back() += fmt::format(" at {} threads", row.kernel->block);
    }
    if (row.time() != nullptr) lines.push_back(fmt::format("{}; {}", row.time()->shape, before(row.time()->date, "T")));
    if (const auto remark = remark_text(row); !remark.empty()) lines.push_back(remark);
    return toQt(join(lines, "\n"));
}

SweepChart::SweepChart() : ChartView(tr("Plot of the sweep")), bars_(new QBarSeries), names_(new QBarCategoryAxis) {
    setMinimumSize(240, 70);
    setMouseTracking(true);
    setViewportUpdateMode(FullViewportUpdate);
    bars_->setBarWidth(groupWidth);
    addSeries({bars_});
    across_->hide();
    names_->setGridLineVisible(false);
    names_->setTruncateLabels(false);
    chart()->addAxis(names_, Qt::AlignBottom);
    chart()->legend()->setAlignment(Qt::AlignTop);
    chart()->legend()->setContentsMargins(0, 0, 0, 0);
    connect(&Appearance::instance(), &Appearance::changed, this, &SweepChart::applyTheme);
}

void SweepChart::setPlot(const SweepTable* table, SweepPlot plot, Place place) {
    place_ = place;
    table_ = table;
    plot_ = std::move(plot);
    chosen_ = nullptr;
    const bool isTime = plot_.figure == SweepFigure::time;
    double highest = 0;
    bool hatched = false;
    for (const SweepRow* row : plot_.rows()) {
        double reach = figure_of(*row, plot_.figure).value_or(0);
        // A time's whisker reaches above its bar, to the upper quartile.
        if (isTime && row->time() != nullptr) reach = row->time()->summary.q3;
        highest = std::max(highest, reach);
        hatched = hatched || (row->is_driver_compiled() && name_of(plot_.figure).is_measured);
    }
    // `TimeUnit` also serves for other figures. Its `microseconds` is then just the number that they are divided by.
    TimeUnit unit = isTime ? time_unit_for(highest) : TimeUnit{name_of(plot_.figure).unit};
    if (is_a_traced_total(plot_.figure) && highest >= 1e4)
        unit = highest < 1e7 ? TimeUnit{"thousands", 1e3} : TimeUnit{"millions", 1e6};
    scale_ = 1 / unit.microseconds;
    bars_->clear();
    for (const SweepPlot::Series& series : plot_.series) {
        auto* set = new QBarSet(chartText(series.name));
        for (const SweepRow* row : series.rows)
            set->append(row != nullptr ? scale_ * figure_of(*row, plot_.figure).value_or(0) : 0);
        bars_->append(set);
    }
    QStringList groups;
    std::ranges::transform(plot_.groups, std::back_inserter(groups), chartText);
    names_->setCategories(groups);
    const QString hatching = hatched ? tr(" (hatched: compiled by the driver)") : QString();
    names_->setTitleText(place == Place::alone ? chartText(plot_.x_title) + hatching : QString());
    names_->setVisible(place == Place::alone || place == Place::bottom);
    across_->setRange(-0.5, static_cast<double>(groups.size()) - 0.5);
    // The axis leaves room above the highest bar for its label.
    const double leastTop = name_of(plot_.figure).is_measured ? 1e-3 : 4;
    top_ = plot_.figure == SweepFigure::occupancy ? 100 : std::max(leastTop, 1.08 * highest * scale_);
    title_ = toQt(name_of(plot_.figure).title) + (unit.name.empty() ? QString() : " (" + toQt(unit.name) + ')');
    up_->setTitleText(place == Place::alone ? title_ : QString());
    if (place != Place::alone) title_ += tr(" by %1").arg(toQt(plot_.x_title).toLower()) + hatching;
    chart()->legend()->setVisible(!plot_.series.empty() && !plot_.series.front().name.empty());
    applyTheme();
    fitToSize();
}

void SweepChart::setChosen(const SweepRow* row) {
    chosen_ = row;
    viewport()->update();
}

void SweepChart::applyTheme() {
    const Theme& colors = theme();
    const std::array seriesColors{colors.change,  colors.accent, colors.number, colors.keyword,
                                  colors.warning, colors.type,   colors.error,  colors.muted};
    for (std::size_t i = 0; QBarSet * set : bars_->barSets()) {
        // In a stack, a figure that is the same for all series is grey, so that it is not taken for the first series.
        if (place_ != Place::alone && set->label().isEmpty()) {
            set->setColor(colors.muted);
        } else {
            set->setColor(seriesColors.at(i % seriesColors.size()));
            ++i;
        }
        set->setPen(QPen(Qt::transparent, 0));
    }
    names_->setLabelsColor(colors.text);
    names_->setLabelsFont(up_->labelsFont());
    names_->setTitleBrush(colors.muted);
    names_->setTitleFont(up_->titleFont());
    names_->setLinePenColor(colors.border);
    chart()->legend()->setLabelColor(colors.text);
    chart()->legend()->setFont(up_->labelsFont());
}

void SweepChart::fitToSize() {
    int widest = 0;
    for (const auto& group : plot_.groups)
        widest = std::max(widest, QFontMetrics(names_->labelsFont()).horizontalAdvance(toQt(group)));
    const bool isStacked = place_ != Place::alone;
    // Crowded labels are turned upright. If they were slanted, Qt would drop those that overhang the ends of the axis.
    const bool isCrowded = (widest + 8) * std::ssize(plot_.groups) > width() - 70;
    names_->setLabelsAngle(!isStacked && isCrowded ? -90 : 0);
    const Axis ticks = round_axis(0, top_, std::clamp(height() / 45, 2, 6));
    setTicks(*up_, ticks);
    // The margins give all charts of a stack the same left edge, whatever their labels, and a line for the title.
    const int line = fontMetrics().height();
    const int labels =
        QFontMetrics(up_->labelsFont()).horizontalAdvance(QString::number(ticks.high, 'f', ticks.decimals));
    const bool needsLine = isStacked && !chart()->legend()->isVisible();
    chart()->setMargins({isStacked ? std::max(0, (3 * line) - labels) : 2, needsLine ? line - 4 : 0, 12, 0});
}

void SweepChart::resizeEvent(QResizeEvent* event) {
    ChartView::resizeEvent(event);
    fitToSize();
}

QRectF SweepChart::placeOf(const SweepRow* row) const {
    const QRectF area = chart()->plotArea();
    for (std::size_t series = 0; series < plot_.series.size(); ++series) {
        const auto& rows = plot_.series[series].rows;
        const auto found = std::ranges::find(rows, row);
        if (found == rows.end()) continue;
        const double group = area.width() / static_cast<double>(rows.size());
        const double bar = group * groupWidth / static_cast<double>(plot_.series.size());
        const double left =
            area.left() + (group * (static_cast<double>(found - rows.begin()) + ((1 - groupWidth) / 2)));
        return {left + (bar * static_cast<double>(series)), area.top(), bar, area.height()};
    }
    return {};
}

const SweepRow* SweepChart::rowAt(QPointF position) const {
    const auto rows = plot_.rows();
    const auto found = std::ranges::find_if(rows, [&](const SweepRow* row) { return placeOf(row).contains(position); });
    return found != rows.end() ? *found : nullptr;
}

void SweepChart::mouseMoveEvent(QMouseEvent* event) {
    const SweepRow* row = rowAt(event->position());
    viewport()->setCursor(row != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(),
                       row != nullptr ? plainTooltip(rowDetails(*table_, *row)) : QString(), this);
}

void SweepChart::mousePressEvent(QMouseEvent* event) {
    const SweepRow* row = rowAt(event->position());
    if (row != nullptr && event->button() == Qt::LeftButton) emit clicked(row, event->modifiers());
}

void SweepChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    painter->setFont(up_->labelsFont());
    painter->setPen(theme().muted);
    if (place_ != Place::alone)
        painter->drawText(chart()->plotArea().translated(0, -fontMetrics().height()), Qt::AlignRight, title_);
    for (const SweepRow* row : plot_.rows()) {
        painter->save();
        drawMarks(*painter, *row, placeOf(row));
        painter->restore();
    }
}

void SweepChart::drawMarks(QPainter& painter, const SweepRow& row, const QRectF& column) const {
    const Theme& colors = theme();
    const auto heightOf = [&](double value) {
        return column.bottom() - (column.height() * value * scale_ / up_->max());
    };
    const auto value = figure_of(row, plot_.figure);
    if (&row == chosen_) painter.fillRect(column, withAlpha(colors.bright, 36));
    if (!value) {
        painter.setPen(colors.muted);
        painter.translate(column.bottomLeft());
        painter.rotate(-90);
        painter.drawText(QRectF(6, -10, column.height(), column.width() + 20), Qt::AlignVCenter, toQt(gap_text(row)));
        return;
    }
    const SweptTime* time = name_of(plot_.figure).is_measured ? row.time() : nullptr;
    double top = heightOf(*value);
    if (time != nullptr && row.is_driver_compiled()) {
        // The hatching is drawn as lines, which stay sharp at any scale and in an SVG.
        painter.save();
        painter.setClipRect(QRectF(QPointF(column.left(), top), column.bottomRight()));
        painter.setPen(QPen(withAlpha(colors.base, 170), 2));
        for (int y = qRound(top); y < column.bottom() + column.width(); y += 8)
            painter.drawLine(QLineF(column.left(), y, column.right(), y - column.width()));
        painter.restore();
    }
    if (time != nullptr && plot_.figure == SweepFigure::time) {
        const double middle = column.center().x();
        const double low = heightOf(time->summary.q1);
        top = heightOf(time->summary.q3);
        painter.setPen(QPen(colors.bright, 1.2));
        painter.drawLines({QLineF(middle, low, middle, top), QLineF(middle - 3, low, middle + 3, low),
                           QLineF(middle - 3, top, middle + 3, top)});
    }
    const bool doubtful = time != nullptr && time->is_in_doubt();
    QString label = barLabel(*value * scale_, painter.fontMetrics(), column.width());
    if (doubtful) label.prepend(toQt(doubt_mark(row)));
    const double labelTop = top - painter.fontMetrics().height() - 1;
    const bool fitsAbove = labelTop >= column.top() - 4;
    const QColor labelColor = fitsAbove ? colors.text : colors.base;
    painter.setPen(doubtful ? colors.error : labelColor);
    painter.drawText(QRectF(column.left() - 20, fitsAbove ? labelTop : top + 2, column.width() + 40, 20),
                     Qt::AlignHCenter, label);
}

}  // namespace warpbench::gui
