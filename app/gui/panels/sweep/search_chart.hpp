#pragma once

#include "report/sweep/sweep_rows.hpp"
#include "widgets/chart_view.hpp"

namespace warpbench::gui {

/// The points of a search in the order in which they were tried, with a line for the best time so far.
class SearchChart : public ChartView {
    Q_OBJECT

public:
    SearchChart();

    /// The results and the table must live until the next call. They may be null.
    void setSearch(const SweepResults* results, const SweepTable* table);
    /// Returns where a row of the table is drawn.
    QPointF placeOf(const SweepRow* row) const;
    QSize sizeHint() const override { return minimumSize(); }

signals:
    void clicked(const warpbench::SweepRow* row, Qt::KeyboardModifiers modifiers);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    QPointF placeAt(double number, double microseconds) const;
    const SweepRow* rowAt(QPointF position) const;
    void drawBestSoFar(QPainter& painter, const SweepPoint& start) const;

    const SweepResults* results_ = nullptr;
    const SweepTable* table_ = nullptr;
    double microsecondsPerUnit_ = 1;
};

}  // namespace warpbench::gui
