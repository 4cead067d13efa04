#pragma once

#include "analysis/occupancy.hpp"
#include "widgets/chart_view.hpp"

class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// The occupancy as one figure varies and the others stay, with the present point marked.
class OccupancyChart : public ChartView {
    Q_OBJECT

public:
    explicit OccupancyChart(OccupancyAxis axis);

    void setOccupancy(const Occupancy& occupancy);

protected:
    bool viewportEvent(QEvent* event) override;

private:
    void applyTheme();
    QString helpAt(QPoint point) const;

    OccupancyAxis axis_;
    std::optional<Occupancy> now_;
    QLineSeries* curve_;
    QScatterSeries* point_;
};

}  // namespace warpbench::gui
