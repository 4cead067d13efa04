#pragma once

#include "report/profile/roofline.hpp"
#include "widgets/chart_view.hpp"

class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// Arithmetic against its intensity, under the roofs of DRAM and of the SMs. Both axes are logarithmic.
class RooflineChart : public ChartView {
    Q_OBJECT

public:
    RooflineChart();

    /// `a` is for a comparison, and is left out if it belongs under another roof.
    void setPoints(const std::optional<Roofline>& a, const Roofline& b);
    void setHelp(const QString& text) { setAccessibleDescription(text); }

protected:
    bool viewportEvent(QEvent* event) override;

private:
    void applyTheme();

    QLineSeries* roof_;
    QScatterSeries* a_;
    QScatterSeries* b_;
};

}  // namespace warpbench::gui
