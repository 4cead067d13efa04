#include "editor/line_heat.hpp"

#include "experiment/profiling.hpp"
#include "report/profile_words.hpp"
#include "widgets/heat_cell.hpp"
#include "widgets/strings.hpp"

#include <QPainter>

namespace warpbench::gui {

void LineHeat::refresh() {
    const auto heat = document_.profile.heat();
    lines_ = heat ? heat->by_line_of(document_.source.active().path.native()) : std::map<int, Counters>{};
    total_ = heat ? heat->total() : Counters{};
    most_ = 0;
    for (const auto& [line, counters] : lines_) most_ = std::max(most_, counters.samples());
}

bool LineHeat::followEdits() {
    const auto& reading = document_.profile.reading();
    const LineMap now = reading ? document_.toEditor(*reading->inspection->build) : LineMap();
    return std::exchange(toEditor_, now) != now;
}

const Counters* LineHeat::at(int line) const {
    const auto found = lines_.find(toEditor_.backward(line));
    return line == 0 || found == lines_.end() ? nullptr : &found->second;
}

void LineHeat::paint(QPainter& painter, const QRectF& cell, int line) const {
    const Counters* counters = at(line);
    if (counters == nullptr) return;
    painter.save();
    if (!document_.profile.whyStale().isEmpty()) painter.setOpacity(0.45);
    paintHeatCell(painter, cell, counters->samples(), most_, total_.samples());
    painter.restore();
}

QString LineHeat::caveat() const {
    if (!document_.profile.whyStale().isEmpty()) return Document::tr("Stale: ");
    return document_.profile.shown().isRecorded() ? Document::tr("Recorded: ") : QString();
}

QString LineHeat::headline(int line) const {
    const Counters* counters = at(line);
    if (counters == nullptr || counters->samples() == 0) return {};
    return caveat() + Document::tr("%1 on line %2, %3")
                          .arg(toQt(format_share(share_of(counters->samples(), total_.samples()))),
                               QString::number(line), toQt(main_stall_text(*counters)));
}

QString LineHeat::help(int line) const {
    const Counters* counters = at(line);
    return counters != nullptr ? caveat() + toQt(counters_help(*counters, total_)) : QString();
}

}  // namespace warpbench::gui
