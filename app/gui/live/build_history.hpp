#pragma once

#include "document/live_timing.hpp"

#include <QTime>
#include <deque>

namespace warpbench::gui {

/// The good builds since the window opened, oldest first. It is not saved.
class BuildHistory : public QObject {
    Q_OBJECT

public:
    struct Entry {
        int number = 0;
        QTime time;
        std::shared_ptr<const Build> build;
        Toolkit toolkit;
        QString change;                           ///< from the entry before
        std::map<std::string, double> medians{};  ///< in microseconds, by mangled name, of the kernels that were timed
    };

    BuildHistory(const LiveBuild& builds, const LiveTiming& timing);

    const std::deque<Entry>& entries() const { return entries_; }

signals:
    void changed();

private:
    void record();

    const LiveBuild& builds_;
    std::deque<Entry> entries_;
};

}  // namespace warpbench::gui
