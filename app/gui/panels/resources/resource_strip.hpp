#pragma once

#include "model/function.hpp"
#include "model/trace.hpp"
#include "widgets/labels.hpp"

#include <vector>

class QHBoxLayout;

namespace warpbench::gui {

class LiveBuild;
class LiveKernel;
class LiveOccupancy;
class LiveTiming;
class LiveTrace;

/// The chosen function's main figures, each with its change since the previous build, and the state of the build.
class ResourceStrip : public QWidget {
    Q_OBJECT

public:
    ResourceStrip(const LiveBuild& builds, const LiveKernel& kernel, const LiveOccupancy& occupancy,
                  const LiveTrace& trace, const LiveTiming& timing);

private:
    struct Cell {
        Label* value;
        Label* change;
        std::vector<Figure Resources::*> fields;
    };

    Cell addCell(const QString& name, const QString& title, const QString& help);
    void showFigures(const Cell& cell) const;
    void showOccupancy() const;
    void showTraffic(const Cell& cell, MemorySpace space) const;
    void showTime() const;
    void showState() const;

    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveOccupancy& occupancy_;
    const LiveTrace& trace_;
    const LiveTiming& timing_;
    QHBoxLayout* row_;
    std::vector<Cell> cells_;
    Cell occupancyCell_;
    Cell sectorsCell_;
    Cell passesCell_;
    Cell timeCell_;
    ElidedLabel* state_ = new ElidedLabel;
};

}  // namespace warpbench::gui
