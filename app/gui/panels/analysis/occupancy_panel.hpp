#pragma once

#include "reading/occupancy_chart.hpp"
#include "resources/build_panel.hpp"

class QSpinBox;

namespace warpbench::gui {

/// How many of the chosen kernel's blocks fit on an SM, what limits them, and what would change that.
class OccupancyPanel : public BuildPanel {
    Q_OBJECT

public:
    explicit OccupancyPanel(Document& document);

private:
    void addControls();
    void refresh();
    QString originText() const;

    QWidget* controls_ = new QWidget;
    QSpinBox* threads_;
    QSpinBox* dynamicShared_;
    QPushButton* reset_;
    ElidedLabel* origin_ = new ElidedLabel(Tone::muted);
    Label* percent_ = new Label(Tone::bright);
    Label* residents_ = new Label(Tone::normal);
    Label* step_ = new Label(Tone::bright);
    Label* remarks_ = new Label(Tone::muted);
    std::array<OccupancyChart*, 3> charts_;
};

}  // namespace warpbench::gui
