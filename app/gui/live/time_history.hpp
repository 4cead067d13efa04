#pragma once

#include "live/build_history.hpp"
#include "live/live_timing.hpp"

namespace warpbench::gui {

/// The times that were measured for the builds of the history.
class TimeHistory : public QObject {
    Q_OBJECT

public:
    /// Medians in microseconds, by the kernel's mangled name.
    using Medians = std::map<std::string, double>;

    TimeHistory(const LiveBuild& builds, const BuildHistory& history, const LiveTiming& timing);

    const Medians& mediansOf(const BuildHistory::Entry& entry) const;

signals:
    void changed();

private:
    void record();

    const LiveBuild& builds_;
    const BuildHistory& history_;
    const LiveTiming& timing_;
    std::map<int, Medians> byEntryNumber_;
};

}  // namespace warpbench::gui
