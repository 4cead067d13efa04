#pragma once

#include "model/line_map.hpp"
#include "model/profile.hpp"

#include <QCoreApplication>
#include <QRectF>
#include <QString>
#include <map>

class QPainter;

namespace warpbench::gui {

class LiveProfile;
class Navigator;
class SourceFile;

/// A profile's counters for the lines in the editor. After an edit they move with their lines.
class LineHeat {
    Q_DECLARE_TR_FUNCTIONS(LineHeat)

public:
    LineHeat(const SourceFile& source, const Navigator& navigator, const LiveProfile& profile)
        : source_(source), navigator_(navigator), profile_(profile) {}

    void refresh();
    /// Returns whether any line has moved.
    bool followEdits();

    bool isEmpty() const { return lines_.empty(); }
    /// Returns null for a line that did not run.
    const Counters* at(int line) const;
    void paint(QPainter& painter, const QRectF& cell, int line) const;
    /// Gives a line's share of the samples and its main stall. It is empty for a line with no samples.
    QString headline(int line) const;
    QString help(int line) const;

private:
    /// Returns the prefix "Stale: " or "Recorded: ", if either applies.
    QString caveat() const;

    const SourceFile& source_;
    const Navigator& navigator_;
    const LiveProfile& profile_;
    std::map<int, Counters> lines_;
    Counters total_;
    std::uint64_t most_ = 0;
    LineMap toEditor_;
};

}  // namespace warpbench::gui
