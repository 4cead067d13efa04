#pragma once

#include "model/measurement.hpp"
#include "widgets/labels.hpp"

class QGridLayout;

namespace warpbench::gui {

class SampleChart;

/// One measurement: its figures, and a chart of its samples.
class MeasurementView : public QWidget {
    Q_OBJECT

public:
    MeasurementView();

    void setMeasurement(const Measurement& measurement);
    void setStale(bool stale);

private:
    ElidedLabel* addRow(const QString& title);

    QGridLayout* facts_;
    Label* median_ = new Label(Tone::bright);
    Label* remark_ = new Label(Tone::muted);
    ElidedLabel* quartiles_;
    ElidedLabel* rate_;
    ElidedLabel* launch_;
    ElidedLabel* code_;
    ElidedLabel* gpu_;
    SampleChart* chart_;
    bool isWrong_ = false;
};

}  // namespace warpbench::gui
