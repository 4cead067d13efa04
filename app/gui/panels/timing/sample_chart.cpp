#include "panels/timing/sample_chart.hpp"

#include "stats/axis.hpp"
#include "widgets/strings.hpp"
#include "widgets/theme.hpp"

#include <QAreaSeries>
#include <QCursor>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QValueAxis>
#include <algorithm>

namespace warpbench::gui {

SampleChart::SampleChart()
    : ChartView(tr("Samples")), samples_(new QScatterSeries), median_(new QLineSeries), quartiles_(new QAreaSeries) {
    setMinimumSize(200, 100);
    quartiles_->setUpperSeries(new QLineSeries(quartiles_));
    quartiles_->setLowerSeries(new QLineSeries(quartiles_));
    samples_->setMarkerSize(4);
    addSeries({quartiles_, samples_, median_});

    connect(samples_, &QXYSeries::hovered, this, [this](QPointF point, bool entered) {
        const QString text =
            tr("Sample %1: %2").arg(qRound(point.x())).arg(toQt(format_time(point.y() * unit_.microseconds)));
        QToolTip::showText(QCursor::pos(), entered ? text : QString(), this);
    });
    connect(&Appearance::instance(), &Appearance::changed, this, &SampleChart::applyTheme);
    applyTheme();
}

void SampleChart::setMeasurement(const Measurement& measurement) {
    const Summary& summary = measurement.summary;
    unit_ = time_unit_for(summary.median);
    const double scale = 1 / unit_.microseconds;
    QList<QPointF> points;
    for (const double sample : measurement.samples_us)
        points.append({static_cast<double>(points.size() + 1), sample * scale});

    const Axis across = round_axis(0, std::max(10.0, static_cast<double>(points.size())), 10);
    setTicks(*across_, across);
    // A sample on the very edge would be cut in half.
    const double margin = (summary.max - summary.min) / 25;
    setTicks(*up_, round_axis(std::max(0.0, summary.min - margin) * scale, (summary.max + margin) * scale, 4));
    across_->setTitleText(tr("sample (line: median, band: quartiles)"));
    up_->setTitleText(toQt(unit_.name));
    const auto level = [&](double value) { return QList<QPointF>{{0, value * scale}, {across.high, value * scale}}; };
    samples_->replace(points);
    median_->replace(level(summary.median));
    quartiles_->upperSeries()->replace(level(summary.q3));
    quartiles_->lowerSeries()->replace(level(summary.q1));
}

void SampleChart::applyTheme() {
    const Theme& colors = theme();
    quartiles_->setBrush(withAlpha(colors.accent, 45));
    quartiles_->setPen(Qt::NoPen);
    samples_->setBrush(colors.change);
    samples_->setPen(QPen(Qt::transparent));
    median_->setPen(QPen(colors.accent, 1.5));
}

}  // namespace warpbench::gui
