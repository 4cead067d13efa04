#pragma once

#include "live/live_build.hpp"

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
        QString change;  ///< What changed since the entry before.

        /// A build that was pinned before this window opened has the number 0.
        std::string name() const { return number > 0 ? fmt::format("build {}", number) : "the pinned build"; }
    };

    explicit BuildHistory(const LiveBuild& builds);

    const std::deque<Entry>& entries() const { return entries_; }

signals:
    void changed();

private:
    void record();

    const LiveBuild& builds_;
    std::deque<Entry> entries_;
};

}  // namespace warpbench::gui
