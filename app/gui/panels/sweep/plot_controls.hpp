#pragma once

#include "report/sweep_plot.hpp"

#include <QMap>
#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace warpbench::gui {

/// The choice of figure, x axis and series, and of a value for each axis that is neither.
class PlotControls : public QWidget {
    Q_OBJECT

public:
    PlotControls();

    /// Keeps what the user chose, as far as it still applies. The grid has its axes given.
    void offer(const SweepTable& table, bool forGrid);
    /// One, or for a sweep of the register cap time, spills and occupancy.
    std::vector<PlotChoice> choices() const;
    void forget();

signals:
    void changed();

private:
    QComboBox* addPicker(const QString& name, QHBoxLayout& row);

    QComboBox* figure_;
    QComboBox* x_;
    QComboBox* series_;
    QHBoxLayout* fixedRow_;
    QMap<QString, QString> picked_;  ///< by the picker's name
    PlotChoice choice_;
    std::vector<SweepFigure> figures_;
};

}  // namespace warpbench::gui
