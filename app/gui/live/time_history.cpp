#include "live/time_history.hpp"

namespace warpbench::gui {

TimeHistory::TimeHistory(const LiveBuild& builds, const BuildHistory& history, const LiveTiming& timing)
    : builds_(builds), history_(history), timing_(timing) {
    connect(&timing, &LiveTiming::changed, this, &TimeHistory::record);
    // A new entry may have the code that was timed last, as after an edit of a comment.
    connect(&history, &BuildHistory::changed, this, &TimeHistory::record);
}

const TimeHistory::Medians& TimeHistory::mediansOf(const BuildHistory::Entry& entry) const {
    static const Medians none;
    const auto found = byEntryNumber_.find(entry.number);
    return found != byEntryNumber_.end() ? found->second : none;
}

void TimeHistory::record() {
    const auto& entries = history_.entries();
    if (entries.empty() || entries.back().build != builds_.shown()) return;
    const Measurement* measurement = timing_.measurement();
    if (measurement == nullptr || timing_.isOutOfDate() || !timing_.outcome()->timing.is_final) return;

    Medians& medians = byEntryNumber_[entries.back().number];
    if (timing_.outcome()->timing.is_wrong()) {
        // On the chart, the time of a wrong result would pass for progress.
        medians.erase(measurement->launch.kernel);
    } else {
        medians[measurement->launch.kernel] = measurement->summary.median;
    }
    byEntryNumber_.erase(byEntryNumber_.begin(), byEntryNumber_.lower_bound(entries.front().number));
    emit changed();
}

}  // namespace warpbench::gui
