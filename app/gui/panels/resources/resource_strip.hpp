#pragma once

#include "analysis/occupancy.hpp"
#include "model/function.hpp"
#include "model/trace.hpp"
#include "panels/resources/kernel_picker.hpp"
#include "widgets/labels.hpp"

#include <vector>

class QGridLayout;

namespace warpbench::gui {

class LiveBuild;
class LiveKernel;
class LiveOccupancy;
class LiveProvisional;
class LiveTiming;
class LiveTrace;

/// The chosen function's name and main figures, each with its change since the last build whose code differed, and the
/// state of the build. In a narrow window it takes more rows.
class ResourceStrip : public QWidget {
    Q_OBJECT

public:
    ResourceStrip(KernelChoice& choice, const LiveBuild& builds, const LiveKernel& kernel,
                  const LiveProvisional& provisional, const LiveOccupancy& occupancy, const LiveTrace& trace,
                  const LiveTiming& timing);

    KernelPicker& picker() { return *picker_; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Cell {
        Label* value;
        Label* change;
        std::vector<Figure Resources::*> fields;
    };

    QWidget* makeKernelBox(KernelChoice& choice);
    void arrange();
    Cell addCell(const QString& name, const QString& title, const QString& help);
    void showFigures(const Cell& cell) const;
    void showOccupancy() const;
    void showOccupancyFigures(const Occupancy* now, const std::optional<Occupancy>& before, bool isAssumed) const;
    void showTraffic(const Cell& cell, MemorySpace space) const;
    void showTime() const;
    void showState() const;
    bool isStale() const;

    const LiveBuild& builds_;
    const LiveKernel& kernel_;
    const LiveProvisional& provisional_;
    const LiveOccupancy& occupancy_;
    const LiveTrace& trace_;
    const LiveTiming& timing_;
    QGridLayout* grid_;
    KernelPicker* picker_;
    QWidget* kernelBox_;
    std::vector<QWidget*> boxes_;
    /// The number of rows of figures under the kernel's name. It is 0 when they stand beside the name.
    int figureRows_ = -1;
    std::vector<Cell> cells_;
    Cell occupancyCell_;
    Cell sectorsCell_;
    Cell passesCell_;
    Cell timeCell_;
    ElidedLabel* state_ = new ElidedLabel;
};

}  // namespace warpbench::gui
