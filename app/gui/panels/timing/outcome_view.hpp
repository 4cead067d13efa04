#pragma once

#include "live/timing_run.hpp"

#include <QScrollArea>
#include <array>

class QGridLayout;

namespace warpbench::gui {

class MeasurementView;
class RoundView;

/// What a run gave: one kernel's figures or the verdicts on two, and below them the remarks.
class OutcomeView : public QScrollArea {
    Q_OBJECT

public:
    OutcomeView();

    void setOutcome(const std::shared_ptr<const TimingOutcome>& outcome, bool stale);

private:
    void showRemarks(const TimingOutcome& outcome);

    MeasurementView* alone_;
    std::array<RoundView*, 2> rounds_;
    QGridLayout* remarks_;
    std::shared_ptr<const TimingOutcome> shown_;
};

}  // namespace warpbench::gui
