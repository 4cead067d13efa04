#pragma once

#include "model/line_map.hpp"
#include "model/profile.hpp"
#include "report/trace/access_figures.hpp"

#include <QCoreApplication>
#include <QRectF>
#include <QString>
#include <map>

class QPainter;

namespace warpbench::gui {

class LiveProfile;
class LiveTrace;
class Navigator;
class SourceFile;

/// A profile's counters for the lines in the editor, and a trace's while no profile is up to date. After an edit they
/// move with their lines.
class LineHeat {
    Q_DECLARE_TR_FUNCTIONS(LineHeat)

public:
    LineHeat(const SourceFile& source, const Navigator& navigator, const LiveProfile& profile, const LiveTrace& trace)
        : source_(source), navigator_(navigator), profile_(profile), trace_(trace) {}

    void refresh();
    /// Returns whether any line has moved.
    bool followEdits();

    /// Whether no line has a profile's counters.
    bool isEmpty() const { return lines_.empty(); }
    /// Returns null for a line that did not run.
    const Counters* at(int line) const;
    void paint(QPainter& painter, const QRectF& cell, int line) const;
    /// Gives a line's share of the samples and its main stall. It is empty for a line with no samples.
    QString headline(int line) const;

    bool hasTraffic() const { return !accesses_.empty(); }
    /// Returns a line's worst traced access, or null if it has none.
    const TracedAccess* accessAt(int line) const;
    void paintTraffic(QPainter& painter, const QRectF& cell, int line) const;

    QString help(int line) const;

private:
    /// Returns the prefix "Stale: " or "Recorded: ", if either applies.
    QString caveat() const;

    const SourceFile& source_;
    const Navigator& navigator_;
    const LiveProfile& profile_;
    const LiveTrace& trace_;
    std::map<int, Counters> lines_;
    Counters total_;
    std::uint64_t most_ = 0;
    LineMap toEditor_;
    std::shared_ptr<const TracedKernel> traced_;  ///< The trace that `accesses_` points into.
    std::map<int, TracedAccess> accesses_;
    LineMap tracedToEditor_;
};

}  // namespace warpbench::gui
