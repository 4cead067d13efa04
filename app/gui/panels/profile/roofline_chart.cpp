#include "panels/profile/roofline_chart.hpp"

#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QCategoryAxis>
#include <QHelpEvent>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QValueAxis>
#include <algorithm>
#include <array>
#include <cmath>

namespace warpbench::gui {
namespace {

/// Makes an axis span the exponents from `least` to `most`, and labels its powers of ten. The chart plots exponents on
/// linear axes, because a QLogValueAxis cannot write 10k for 10000.
void setDecades(QValueAxis& values, double least, double most) {
    auto& axis = *qobject_cast<QCategoryAxis*>(&values);
    const int low = static_cast<int>(std::floor(least - 0.1));
    const int high = static_cast<int>(std::ceil(most + 0.1));
    for (const QString& label : axis.categoriesLabels()) axis.remove(label);
    axis.setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis.setRange(low, high);
    axis.setStartValue(low - 1);
    for (int power = low; power <= high; power += 1 + ((high - low) / 7)) {
        const int thousands = std::clamp(power / 3, 0, 2);
        const std::array<QString, 3> suffixes{"", "k", "M"};
        const QString number = QString::number(std::pow(10, power - (3 * thousands)));
        axis.append(number + suffixes.at(static_cast<std::size_t>(thousands)), power);
    }
}

QPointF pointAt(double intensity, double gigaflops) {
    return {std::log10(intensity), std::log10(gigaflops)};
}

}  // namespace

RooflineChart::RooflineChart()
    : ChartView(tr("Roofline"), new QCategoryAxis, new QCategoryAxis),
      roof_(new QLineSeries),
      a_(new QScatterSeries),
      b_(new QScatterSeries) {
    setMinimumSize(220, 100);
    addSeries({roof_, a_, b_});
    a_->setMarkerShape(QScatterSeries::MarkerShapeRectangle);
    a_->setMarkerSize(9);
    b_->setMarkerSize(10);
    a_->setPointLabelsFormat("A");
    b_->setPointLabelsFormat("B");
    up_->setLineVisible(false);
    connect(&Appearance::instance(), &Appearance::changed, this, &RooflineChart::applyTheme);
    applyTheme();
}

void RooflineChart::setPoints(const std::optional<Roofline>& a, const Roofline& b) {
    const bool hasA = a && a->precision == b.precision && a->tensor_path == b.tensor_path;
    const QPointF ridge = pointAt(b.ridge(), b.peak_gigaflops);
    const QPointF atB = pointAt(b.flops_per_byte, b.gigaflops);
    const QPointF atA = hasA ? pointAt(a->flops_per_byte, a->gigaflops) : atB;
    const auto [left, right] = std::minmax({atA.x(), atB.x(), ridge.x()});
    const auto [bottom, top] = std::minmax({atA.y(), atB.y(), ridge.y()});
    setDecades(*across_, left, right);
    setDecades(*up_, bottom, top);
    across_->setTitleText(tr("%1 G%2/s against %2 per DRAM byte").arg(toQt(b.precision), toQt(b.unit)));

    // On logarithmic axes the memory roof has a slope of 1. It is drawn from the edge of the plot up to the ridge.
    const double run = std::min(ridge.x() - across_->min(), ridge.y() - up_->min());
    roof_->replace({ridge - QPointF(run, run), ridge, QPointF(across_->max(), ridge.y())});
    a_->replace(hasA ? QList{atA} : QList<QPointF>());
    b_->replace(QList{atB});
    for (QScatterSeries* series : {a_, b_}) series->setPointLabelsVisible(hasA);
}

bool RooflineChart::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip)
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(accessibleDescription()), this);
    return ChartView::viewportEvent(event);
}

void RooflineChart::applyTheme() {
    roof_->setPen(QPen(theme().change, 1.5));
    a_->setBrush(theme().error);
    b_->setBrush(theme().accent);
    for (QScatterSeries* series : {a_, b_}) {
        series->setPen(QPen(theme().base, 1.5));
        series->setPointLabelsColor(theme().text);
    }
}

}  // namespace warpbench::gui
