#pragma once

#include "document/document.hpp"
#include "widgets/labels.hpp"

class QHBoxLayout;

namespace warpbench::gui {

/// The chosen function's main figures, each with its change since the previous build, and the state of the build.
class ResourceStrip : public QWidget {
    Q_OBJECT

public:
    explicit ResourceStrip(const Document& document);

private:
    struct Cell {
        Label* value;
        Label* change;
        std::vector<Figure Resources::*> fields;
    };

    Cell addCell(const QString& name, const QString& title, const QString& help);
    void showFigures(const Cell& cell) const;
    void showOccupancy() const;
    void showTime() const;
    void showState() const;

    const Document& document_;
    QHBoxLayout* row_;
    std::vector<Cell> cells_;
    Cell occupancy_;
    Cell time_;
    ElidedLabel* state_ = new ElidedLabel;
};

}  // namespace warpbench::gui
