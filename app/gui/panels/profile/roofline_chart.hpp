#pragma once

#include "report/profile/roofline.hpp"
#include "widgets/chart_view.hpp"

class QLineSeries;
class QScatterSeries;

namespace warpbench::gui {

/// Plots a kernel's rate of arithmetic against its operations per byte, under the limits that DRAM and the SMs set.
/// Both axes are logarithmic.
class RooflineChart : public ChartView {
    Q_OBJECT

public:
    RooflineChart();

    /// `a` is side A of a comparison. It is left out if its precision or tensor path gives it another roof than B's.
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
