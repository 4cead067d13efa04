#pragma once

#include "inspect/inspection.hpp"
#include "panels/analysis/occupancy_chart.hpp"
#include "panels/resources/build_panel.hpp"

#include <array>

class QSpinBox;
class QPushButton;

namespace warpbench::gui {

class LaunchChoice;
class LiveOccupancy;

/// How many of the chosen kernel's blocks fit on an SM, what limits them, and what would change that.
class OccupancyPanel : public BuildPanel {
    Q_OBJECT

public:
    OccupancyPanel(const BuildPanel::Sources& common, LaunchChoice& launch, const LiveOccupancy& occupancy);

private:
    void addControls();
    BlockChoice chosenBlock() const;
    void chooseBlock(const BlockChoice& choice);
    void refresh();

    LaunchChoice& launch_;
    const LiveOccupancy& occupancy_;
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
