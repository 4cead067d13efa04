#include "panels/analysis/occupancy_chart.hpp"

#include "analysis/occupancy_steps.hpp"
#include "report/build/findings_report.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QHelpEvent>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QValueAxis>
#include <algorithm>
#include <cmath>

namespace warpbench::gui {
namespace {

QString axisTitleOf(OccupancyAxis axis) {
    if (axis == OccupancyAxis::threads) return OccupancyChart::tr("threads in a block");
    return axis == OccupancyAxis::registers ? OccupancyChart::tr("registers")
                                            : OccupancyChart::tr("shared memory, KiB");
}

/// Returns how many threads, registers or bytes make one unit on the axis.
double axisUnitOf(OccupancyAxis axis) {
    return axis == OccupancyAxis::shared_bytes ? 1024 : 1;
}

}  // namespace

OccupancyChart::OccupancyChart(OccupancyAxis axis)
    : ChartView(tr("Occupancy over %1").arg(axisTitleOf(axis))),
      axis_(axis),
      curve_(new QLineSeries),
      point_(new QScatterSeries) {
    setMinimumSize(170, 100);
    addSeries({curve_, point_});
    point_->setMarkerSize(10);
    across_->setTitleText(axisTitleOf(axis));
    // The ranges reach a little past the ticks, or a point at 100% would be cut in half.
    for (QValueAxis* each : {across_, up_}) each->setTickType(QValueAxis::TicksDynamic);
    across_->setLabelFormat(QStringLiteral("%.0f"));
    up_->setLabelFormat(QStringLiteral("%.0f%"));
    up_->setTickInterval(50);
    up_->setRange(-7, 108);
    up_->setLineVisible(false);
    across_->setLineVisible(false);
    connect(&Appearance::instance(), &Appearance::changed, this, &OccupancyChart::applyTheme);
    applyTheme();
}

void OccupancyChart::setOccupancy(const Occupancy& occupancy) {
    now_ = occupancy;
    const auto percent = [&occupancy](int warps) { return 100.0 * warps / occupancy.limits.warps; };
    QList<QPointF> steps;
    double last = 0;
    for (const auto& [value, warps] : occupancy_curve(occupancy, axis_)) {
        steps << QPointF(last, percent(warps));
        last = static_cast<double>(value) / axisUnitOf(axis_);
        steps << QPointF(last, percent(warps));
    }
    const double present = static_cast<double>(value_on(axis_, occupancy.usage)) / axisUnitOf(axis_);
    // The axis ends at a power of two, so that its ticks are round, unless the kernel's own value lies beyond that.
    const double end = std::max(std::exp2(std::ceil(std::log2(last))), present);
    across_->setTickInterval(std::exp2(std::ceil(std::log2(end))) / 4);
    across_->setRange(-0.03 * end, 1.03 * end);
    curve_->replace(steps);
    point_->replace({QPointF(present, percent(occupancy.warps))});
}

void OccupancyChart::applyTheme() {
    curve_->setPen(QPen(theme().change, 1.5));
    point_->setBrush(theme().accent);
    point_->setPen(QPen(theme().base, 1.5));
}

QString OccupancyChart::helpAt(QPoint point) const {
    if (!now_ || !chart()->plotArea().contains(point)) return {};
    const double step = axis_ == OccupancyAxis::threads ? warp_size : 1;
    const double least = axis_ == OccupancyAxis::shared_bytes ? 0 : 1;
    const double shown = std::max(std::round(chart()->mapToValue(point).x() / step), least) * step;
    const Occupancy there(now_->limits,
                          with_value(axis_, now_->usage, static_cast<std::int64_t>(shown * axisUnitOf(axis_))));
    return tr("%1: %2\n%3, %4")
        .arg(axisTitleOf(axis_))
        .arg(shown)
        .arg(toQt(percent_text(there)), toQt(residents_text(there)));
}

bool OccupancyChart::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return ChartView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), helpAt(help->pos()), this);
    return true;
}

}  // namespace warpbench::gui
