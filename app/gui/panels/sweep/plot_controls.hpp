#pragma once

#include "report/sweep/sweep_plot.hpp"

#include <QList>
#include <QMap>
#include <QWidget>

class QComboBox;
class QHBoxLayout;

namespace warpbench::gui {

/// The pickers for a plot's figure, x axis and series, and for the value at which each other axis is fixed.
class PlotControls : public QWidget {
    Q_OBJECT

public:
    enum class Page : std::uint8_t { plot, heatMap };

    PlotControls();

    /// Fills the pickers, and keeps what the user chose as far as it still applies.
    void offer(const SweepTable& table, Page page);
    /// Returns one choice for each chart. A sweep of the register cap may stack time, spills and occupancy.
    std::vector<PlotChoice> choices() const;
    void forget();
    /// The pickers of the other axes' values, which the owner gives a row of their own.
    QWidget* fixedValues() const { return fixedValues_; }
    bool hasFixedValues() const { return !fixed_.isEmpty(); }

signals:
    void changed();

private:
    void offerAxes(const SweepTable& table, Page page);
    void offerFigures(const SweepTable& table, Page page);
    void offerFixedValues(const SweepTable& table);
    QComboBox* addPicker(const QString& name, QHBoxLayout& row);

    QComboBox* figure_;
    QComboBox* x_;
    QComboBox* series_;
    QWidget* fixedValues_;
    QHBoxLayout* fixedRow_;
    QList<QComboBox*> fixed_;
    QMap<QString, QString> picked_;  ///< What the user picked, by the picker's name.
    PlotChoice choice_;
    std::vector<SweepFigure> figures_;
};

}  // namespace warpbench::gui
