#include "widgets/chart_view.hpp"

#include "widgets/theme.hpp"

#include <QGraphicsLayout>
#include <QValueAxis>

namespace warpbench::gui {

ChartView::ChartView(const QString& name) : ChartView(name, new QValueAxis, new QValueAxis) {}

ChartView::ChartView(const QString& name, QValueAxis* across, QValueAxis* up) : across_(across), up_(up) {
    setAccessibleName(name);
    setRenderHint(QPainter::Antialiasing);
    setFrameShape(QFrame::NoFrame);
    across_->setGridLineVisible(false);
    QChart* plot = chart();
    plot->legend()->hide();
    plot->setBackgroundRoundness(0);
    plot->setMargins({2, 4, 12, 0});
    plot->layout()->setContentsMargins(0, 0, 0, 0);
    plot->addAxis(across_, Qt::AlignBottom);
    plot->addAxis(up_, Qt::AlignLeft);
    connect(&Appearance::instance(), &Appearance::changed, this, &ChartView::applyTheme);
    applyTheme();
}

/// Tooltip events are swallowed. Our charts show their own tooltips as the mouse moves, and Qt's graphics scene, which
/// has none, would hide them a moment later.
bool ChartView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) return true;
    return QChartView::viewportEvent(event);
}

void ChartView::addSeries(std::initializer_list<QAbstractSeries*> all) {
    for (QAbstractSeries* series : all) {
        chart()->addSeries(series);
        series->attachAxis(across_);
        series->attachAxis(up_);
    }
}

void ChartView::setTicks(QValueAxis& axis, const Axis& ticks) {
    axis.setRange(ticks.low, ticks.high);
    axis.setTickCount(qRound((ticks.high - ticks.low) / ticks.step) + 1);
    axis.setLabelFormat(QStringLiteral("%.") + QString::number(ticks.decimals) + 'f');
}

void ChartView::applyTheme() {
    const Theme& colors = theme();
    setBackgroundBrush(colors.base);
    chart()->setBackgroundBrush(colors.base);
    chart()->setBackgroundPen(Qt::NoPen);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    for (QValueAxis* axis : {across_, up_}) {
        axis->setLabelsColor(colors.muted);
        axis->setLabelsFont(small);
        axis->setTitleBrush(colors.muted);
        axis->setTitleFont(small);
        axis->setGridLineColor(colors.raised);
        axis->setLinePenColor(colors.border);
        axis->setTruncateLabels(false);
    }
}

}  // namespace warpbench::gui
