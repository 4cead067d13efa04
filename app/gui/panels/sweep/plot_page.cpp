#include "panels/sweep/plot_page.hpp"

#include "panels/sweep/sweep_chart.hpp"
#include "report/sweep/sweep_notes.hpp"
#include "widgets/strings.hpp"

#include <QBoxLayout>
#include <algorithm>
#include <array>

namespace warpbench::gui {
namespace {

SweepChart::Place placeInStack(std::size_t index, std::size_t count) {
    using Place = SweepChart::Place;
    if (index == 0) return count > 1 ? Place::top : Place::alone;
    return index + 1 == count ? Place::bottom : Place::middle;
}

}  // namespace

PlotPage::PlotPage() {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 4);
    column->setSpacing(0);
    caption_->setObjectName("sweepCaption");
    notes_->setObjectName("sweepNotes");
    notes_->setWordWrap(true);
    notes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (Label* label : std::array<Label*, 2>{caption_, notes_}) label->setContentsMargins(12, 0, 12, 0);
    column->addWidget(caption_);
    for (SweepChart*& chart : charts_) {
        chart = new SweepChart;
        chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        const bool isFirst = &chart == charts_.data();
        column->addWidget(chart, isFirst ? 5 : 3);
        connect(chart, &SweepChart::clicked, this, &PlotPage::clicked);
    }
    column->addWidget(notes_);
}

void PlotPage::setPlots(const SweepTable* table, const std::vector<SweepPlot>& plots) {
    for (std::size_t i = 0; i < charts_.size(); ++i) {
        const bool isUsed = i < plots.size();
        charts_.at(i)->setVisible(isUsed);
        charts_.at(i)->setPlot(table, isUsed ? plots[i] : SweepPlot{}, placeInStack(i, plots.size()));
    }
    const auto notes =
        plots.empty() ? std::vector<std::string>{} : sweep_notes(plots[0].rows(), name_of(plots[0].figure).is_measured);
    QStringList sentences;
    std::ranges::transform(notes, std::back_inserter(sentences), sentence);
    notes_->setText(sentences.join(' '));
    notes_->setVisible(!notes.empty());
}

void PlotPage::setCaption(const QString& text, Tone tone) {
    caption_->setText(text);
    caption_->setTone(tone);
}

void PlotPage::setChosen(const SweepRow* row) {
    for (SweepChart* chart : charts_) chart->setChosen(row);
}

}  // namespace warpbench::gui
