#pragma once

#include "report/sweep/sweep_plot.hpp"
#include "widgets/chart_view.hpp"

class QBarCategoryAxis;
class QBarSeries;
class QPainter;

namespace warpbench::gui {

/// Plots one figure as groups of bars that start at zero. The times of driver-compiled code are hatched, and a point
/// that has no figure shows the reason in place of its bar.
class SweepChart : public ChartView {
    Q_OBJECT

public:
    /// A chart's position in a stack of charts. To save height, only the bottom one shows the names of the groups.
    enum class Place : std::uint8_t { alone, top, middle, bottom };

    SweepChart();

    /// The table must live until the next call.
    void setPlot(const SweepTable* table, SweepPlot plot, Place place);
    void setChosen(const SweepRow* row);
    const QString& title() const { return title_; }
    /// Returns the column of a row's bar, over the whole height of the plot. It is null if the row has no bar.
    QRectF placeOf(const SweepRow* row) const;

signals:
    void clicked(const warpbench::SweepRow* row, Qt::KeyboardModifiers modifiers);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    void applyTheme();
    void fitToSize();
    const SweepRow* rowAt(QPointF position) const;
    void drawMarks(QPainter& painter, const SweepRow& row, const QRectF& column) const;

    const SweepTable* table_ = nullptr;
    SweepPlot plot_;
    const SweepRow* chosen_ = nullptr;
    Place place_ = Place::alone;
    QString title_;
    double top_ = 1;    ///< The value that the axis must reach.
    double scale_ = 1;  ///< The factor from a figure to the axis's unit.
    QBarSeries* bars_;
    QBarCategoryAxis* names_;
};

/// Lists all that is known of a row, as the plain text of a tooltip.
QString rowDetails(const SweepTable& table, const SweepRow& row);

}  // namespace warpbench::gui
