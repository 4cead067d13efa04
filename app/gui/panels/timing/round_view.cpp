#include "timing/round_view.hpp"

#include "report/timing_words.hpp"
#include "timing/sides_chart.hpp"
#include "widgets/strings.hpp"

#include <QGridLayout>

namespace warpbench::gui {

RoundView::RoundView(CacheState cache)
    : cache_(cache), chart_(new SidesChart(tr("Samples, L2 %1").arg(toQt(to_string(cache))))) {
    verdict_->setObjectName(toQt(to_string(cache)) + "_verdict");
    verdict_->emphasize(1.45, QFont::DemiBold);
    detail_->setWordWrap(true);
    detail_->setToolTip(
        tr("The median of B's time over A's, with its interval. A difference within the margin does not count."));
    auto* facts = new QGridLayout;
    facts->setContentsMargins(14, 5, 0, 0);
    facts->setVerticalSpacing(1);
    facts->setHorizontalSpacing(10);
    facts->addWidget(new Label(Tone::muted, tr("L2 %1").arg(toQt(to_string(cache)))), 0, 0, 1, 3);
    facts->addWidget(verdict_, 1, 0, 1, 3);
    for (int side = 0; side < 2; ++side) {
        facts->addWidget(new Label(side == 0 ? Tone::muted : Tone::change, side == 0 ? "A" : "B"), 2 + side, 0);
        facts->addWidget(medians_.at(static_cast<std::size_t>(side)), 2 + side, 1, Qt::AlignRight);
        facts->addWidget(rates_.at(static_cast<std::size_t>(side)), 2 + side, 2);
    }
    facts->addWidget(detail_, 4, 0, 1, 3);
    facts->setColumnStretch(2, 1);
    facts->setRowStretch(5, 1);
    QSizePolicy keepsItsPlace(QSizePolicy::Ignored, QSizePolicy::Ignored);
    keepsItsPlace.setRetainSizeWhenHidden(true);
    chart_->setSizePolicy(keepsItsPlace);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addLayout(facts, 1);
    row->addWidget(chart_, 1);
}

void RoundView::setTiming(const Timing& timing) {
    const auto round =
        std::ranges::find(timing.rounds, cache_, [](const Timing::Round& each) { return each.sides[0].cache; });
    const bool isThere = round != timing.rounds.end();
    chart_->setVisible(isThere);
    verdict_->setText(isThere ? toQt(verdict_headline(timing, *round)) : tr("Not measured yet"));
    detail_->setText(isThere ? toQt(verdict_detail(*round)) : QString());
    for (std::size_t side = 0; side < 2; ++side) {
        const Measurement* measured = isThere ? &round->sides[side] : nullptr;
        medians_.at(side)->setText(isThere ? toQt(format_time(measured->summary.median)) : QString());
        const std::string rate = isThere ? bandwidth_text(*measured) : "";
        rates_.at(side)->setText(isThere && rate.empty() ? tr("quartiles %1").arg(toQt(quartiles_text(*measured)))
                                                         : toQt(rate));
        const QString more = isThere ? plainTooltip(toQt(fmt::format(
                                           "Quartiles {}\n{}\n{}\n{}", quartiles_text(*measured),
                                           launch_text(*measured), executed_code_text(*measured), gpu_text(*measured))))
                                     : QString();
        medians_.at(side)->setToolTip(more);
        rates_.at(side)->setToolTip(more);
    }
    tone_ = Tone::faint;
    if (!isThere) return;
    chart_->setSides(round->sides);
    const SpeedVerdict verdict = timing.verdict(*round);
    tone_ = verdict == SpeedVerdict::faster ? Tone::accent
                                            : (verdict == SpeedVerdict::slower ? Tone::warning : Tone::bright);
    if (timing.is_unchecked()) tone_ = Tone::bright;
    if (timing.is_wrong()) tone_ = Tone::error;
}

void RoundView::setStale(bool stale) {
    verdict_->setTone(stale ? Tone::faint : tone_);
}

}  // namespace warpbench::gui
