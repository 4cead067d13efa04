#include "panels/timing/sides_chart.hpp"

#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QCursor>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <algorithm>

namespace warpbench::gui {

SidesChart::SidesChart(const QString& name) : ChartView(name), names_(new QCategoryAxis) {
    setMinimumSize(160, 100);
    for (Lane& lane : lanes_) {
        lane = {new QAreaSeries, new QScatterSeries, new QLineSeries};
        lane.quartiles->setUpperSeries(new QLineSeries(lane.quartiles));
        lane.quartiles->setLowerSeries(new QLineSeries(lane.quartiles));
        lane.samples->setMarkerSize(4);
        addSeries({lane.quartiles, lane.samples, lane.median});
        connect(lane.samples, &QXYSeries::hovered, this, [this](QPointF point, bool entered) {
            QToolTip::showText(QCursor::pos(), entered ? toQt(format_time(point.x() * unit_.microseconds)) : QString(),
                               this);
        });
    }
    up_->setRange(0, 2);
    up_->hide();
    names_->setRange(0, 2);
    names_->append("B", 1);
    names_->append("A", 2);
    names_->setGridLineVisible(false);
    names_->setLineVisible(false);
    names_->setTruncateLabels(false);
    chart()->addAxis(names_, Qt::AlignLeft);
    across_->setGridLineVisible(true);
    connect(&Appearance::instance(), &Appearance::changed, this, &SidesChart::applyTheme);
    applyTheme();
}

void SidesChart::setSides(std::span<const Measurement> sides) {
    const double low = std::min(sides[0].summary.min, sides[1].summary.min);
    const double high = std::max(sides[0].summary.max, sides[1].summary.max);
    unit_ = time_unit_for(std::min(sides[0].summary.median, sides[1].summary.median));
    const double scale = 1 / unit_.microseconds;
    const double margin = (high - low) / 25;
    setTicks(*across_, round_axis(std::max(0.0, low - margin) * scale, (high + margin) * scale, 4));
    across_->setTitleText(toQt(unit_.name));
    for (std::size_t side = 0; side < lanes_.size(); ++side) {
        const Summary& summary = sides[side].summary;
        const auto& samples = sides[side].samples_us;
        // A's lane lies between 1 and 2 on the hidden vertical axis, and B's between 0 and 1.
        const double top = side == 0 ? 1.92 : 0.92;
        const double bottom = top - 0.84;
        QList<QPointF> points;
        for (const double sample : samples) {
            const double progress = (static_cast<double>(points.size()) + 0.5) / static_cast<double>(samples.size());
            points.append({sample * scale, top - 0.07 - (0.7 * progress)});
        }
        const Lane& lane = lanes_.at(side);
        lane.samples->replace(points);
        lane.median->replace({{summary.median * scale, bottom}, {summary.median * scale, top}});
        lane.quartiles->upperSeries()->replace({{summary.q1 * scale, top}, {summary.q3 * scale, top}});
        lane.quartiles->lowerSeries()->replace({{summary.q1 * scale, bottom}, {summary.q3 * scale, bottom}});
    }
}

void SidesChart::applyTheme() {
    const Theme& colors = theme();
    names_->setLabelsColor(colors.text);
    for (const Lane& lane : lanes_) {
        lane.quartiles->setBrush(withAlpha(colors.accent, 45));
        lane.quartiles->setPen(Qt::NoPen);
        lane.samples->setBrush(&lane == lanes_.data() ? colors.muted : colors.change);
        lane.samples->setPen(QPen(Qt::transparent));
        lane.median->setPen(QPen(colors.accent, 1.5));
    }
}

}  // namespace warpbench::gui
