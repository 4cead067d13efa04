#pragma once

#include "model/measurement.hpp"
#include "model/units.hpp"
#include "widgets/chart_view.hpp"

class QAreaSeries;
class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// Every sample in the order taken, over the median and the band between the quartiles. Order shows drift and
/// throttling, which a histogram would hide.
class SampleChart : public ChartView {
    Q_OBJECT

public:
    SampleChart();

    void setMeasurement(const Measurement& measurement);

private:
    void applyTheme();

    QScatterSeries* samples_;
    QLineSeries* median_;
    QAreaSeries* quartiles_;

    TimeUnit unit_;
};

}  // namespace warpbench::gui
