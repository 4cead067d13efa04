#pragma once

#include "widgets/chart_view.hpp"

class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// Plots one figure against the build number, with one build marked.
class HistoryChart : public ChartView {
    Q_OBJECT

public:
    HistoryChart();

    void setPoints(const QList<QPointF>& points, int marked);

private:
    void applyTheme();

    QLineSeries* line_;
    QScatterSeries* mark_;
};

}  // namespace warpbench::gui
