#include "panels/timing/outcome_view.hpp"

#include "panels/timing/measurement_view.hpp"
#include "panels/timing/round_view.hpp"
#include "report/timing/timing_words.hpp"
#include "widgets/icons.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <QGridLayout>
#include <QLabel>
#include <QLayoutItem>

namespace warpbench::gui {

OutcomeView::OutcomeView()
    : alone_(new MeasurementView),
      rounds_{new RoundView(CacheState::cold), new RoundView(CacheState::warm)},
      remarks_(new QGridLayout) {
    auto* figures = new QHBoxLayout;
    figures->addWidget(alone_);
    for (RoundView* round : rounds_) figures->addWidget(round, 1);
    remarks_->setContentsMargins(14, 0, 14, 4);
    remarks_->setVerticalSpacing(2);
    remarks_->setHorizontalSpacing(6);
    remarks_->setColumnStretch(1, 1);
    auto* page = new QFrame;
    page->setObjectName("panelBody");
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(2);
    column->addLayout(figures, 1);
    column->addLayout(remarks_);
    setAccessibleName(tr("Timing results"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setWidget(page);
}

void OutcomeView::setOutcome(const std::shared_ptr<const TimingOutcome>& outcome, bool stale) {
    if (shown_ != outcome) {
        shown_ = outcome;
        const Timing& timing = outcome->timing;
        alone_->setVisible(!timing.has_two_sides());
        if (!timing.has_two_sides()) alone_->setMeasurement(timing.sides().front());
        for (RoundView* round : rounds_) {
            round->setVisible(timing.has_two_sides());
            if (timing.has_two_sides()) round->setTiming(timing);
        }
        showRemarks(*outcome);
    }
    alone_->setStale(stale);
    for (RoundView* round : rounds_) round->setStale(stale);
}

void OutcomeView::showRemarks(const TimingOutcome& outcome) {
    // Deleting a widget also removes its item from the layout.
    while (const QLayoutItem* item = remarks_->itemAt(0)) delete item->widget();
    std::vector<Remark> remarks = timing_remarks(outcome.timing);
    if (!outcome.whyAlone.empty())
        remarks.push_back({Severity::warning, "Not compared with the baseline: " + outcome.whyAlone});
    for (const fs::path& path : outcome.written) remarks.push_back({Severity::note, "Wrote " + path.string()});
    for (int row = 0; const Remark& remark : remarks) {
        auto* mark = new QLabel;
        mark->setPixmap(icon(remark.severity).pixmap(QSize(14, 14), devicePixelRatio()));
        mark->setMinimumHeight(fontMetrics().height());
        auto* text = new Label(remark.severity == Severity::error ? Tone::error : Tone::normal, toQt(remark.text));
        text->setObjectName("timingRemark");
        text->setWordWrap(true);
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        remarks_->addWidget(mark, row, 0, Qt::AlignTop);
        remarks_->addWidget(text, row, 1);
        ++row;
    }
}

}  // namespace warpbench::gui
