#pragma once

#include "measure/timing.hpp"
#include "widgets/labels.hpp"

#include <array>

namespace warpbench::gui {

class SidesChart;

/// A against B in one cache state: the verdict, each side's figures, and their samples.
class RoundView : public QWidget {
    Q_OBJECT

public:
    explicit RoundView(CacheState cache);

    /// Shows the timing's round with this view's cache state, or that it is still to come.
    void setTiming(const Timing& timing);
    void setStale(bool stale);

private:
    void showSide(std::size_t side, const QString& median, const QString& rate, const QString& help);

    const CacheState cache_;
    ElidedLabel* verdict_ = new ElidedLabel(Tone::bright);
    Label* detail_ = new Label(Tone::muted);
    std::array<Label*, 2> medians_{new Label(Tone::bright), new Label(Tone::bright)};
    std::array<ElidedLabel*, 2> rates_{new ElidedLabel, new ElidedLabel};
    SidesChart* chart_;
    Tone tone_ = Tone::bright;
};

}  // namespace warpbench::gui
