#pragma once

#include "report/sweep/sweep_plot.hpp"
#include "widgets/labels.hpp"

#include <array>

namespace warpbench::gui {

class SweepChart;

/// One chart, or several over the same groups, with the caption and notes that go with them into a picture.
class PlotPage : public QWidget {
    Q_OBJECT

public:
    PlotPage();

    /// The table must live until the next call.
    void setPlots(const SweepTable* table, const std::vector<SweepPlot>& plots);
    void setCaption(const QString& text, Tone tone);
    void setChosen(const SweepRow* row);

signals:
    void clicked(const warpbench::SweepRow* row, Qt::KeyboardModifiers modifiers);

private:
    ElidedLabel* caption_ = new ElidedLabel;
    std::array<SweepChart*, 3> charts_{};
    Label* notes_ = new Label(Tone::muted);
};

}  // namespace warpbench::gui
