#pragma once

#include "stats/axis.hpp"

#include <QChartView>

class QValueAxis;

namespace warpbench::gui {

/// A plain chart with two value axes, in the theme's colours. It sets each colour itself, because QChart::setTheme
/// would reset the colours of the series.
class ChartView : public QChartView {
public:
    explicit ChartView(const QString& name);

protected:
    ChartView(const QString& name, QValueAxis* across, QValueAxis* up);

    bool viewportEvent(QEvent* event) override;
    void addSeries(std::initializer_list<QAbstractSeries*> all);
    static void setTicks(QValueAxis& axis, const Axis& ticks);

    QValueAxis* const across_;
    QValueAxis* const up_;

private:
    void applyTheme();
};

}  // namespace warpbench::gui
