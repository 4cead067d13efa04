#pragma once

#include "model/measurement.hpp"
#include "model/units.hpp"
#include "widgets/chart_view.hpp"

#include <array>
#include <span>

class QAreaSeries;
class QCategoryAxis;
class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// The samples of A and B along one axis of time, each side in a lane with its median and quartiles. Within a lane
/// they run from top to bottom in the order taken, so a drift shows as a slant.
class SidesChart : public ChartView {
    Q_OBJECT

public:
    explicit SidesChart(const QString& name);

    void setSides(std::span<const Measurement> sides);

private:
    struct Lane {
        QAreaSeries* quartiles = nullptr;
        QScatterSeries* samples = nullptr;
        QLineSeries* median = nullptr;
    };

    void applyTheme();

    std::array<Lane, 2> lanes_;
    QCategoryAxis* names_;
    TimeUnit unit_;
};

}  // namespace warpbench::gui
