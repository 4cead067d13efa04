#include "panels/compare/history_chart.hpp"

#include "widgets/theme.hpp"

#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <algorithm>

namespace warpbench::gui {

HistoryChart::HistoryChart()
    : ChartView(tr("A figure over the builds")), line_(new QLineSeries), mark_(new QScatterSeries) {
    setMinimumSize(200, 100);
    addSeries({line_, mark_});
    line_->setPointsVisible(true);
    line_->setMarkerSize(3);
    mark_->setMarkerSize(10);
    across_->setTitleText(tr("build"));
    connect(&Appearance::instance(), &Appearance::changed, this, &HistoryChart::applyTheme);
    applyTheme();
}

void HistoryChart::setPoints(const QList<QPointF>& points, int marked) {
    constexpr int intervals = 5;
    double first = 0;
    double last = 0;
    double top = 0;
    if (!points.isEmpty()) {
        first = points.front().x() - 1;
        last = points.back().x() + 1;
        top = 1.1 * std::ranges::max(points, {}, &QPointF::y).y();
    }
    setTicks(*across_, round_axis(first, std::max(first + intervals, last), intervals));
    setTicks(*up_, round_axis(0, std::max(4.0, top), 4));
    line_->replace(points);
    const auto at = std::ranges::find(points, marked, &QPointF::x);
    mark_->replace(at == points.end() ? QList<QPointF>() : QList{*at});
}

void HistoryChart::applyTheme() {
    line_->setPen(QPen(theme().change, 1.5));
    mark_->setBrush(theme().accent);
    mark_->setPen(QPen(theme().base, 1.5));
}

}  // namespace warpbench::gui
