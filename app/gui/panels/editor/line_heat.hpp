#pragma once

#include "document/document.hpp"
#include "model/profile.hpp"

class QPainter;

namespace warpbench::gui {

/// A profile's counters for the lines in the editor. After an edit they move with their lines.
class LineHeat {
public:
    explicit LineHeat(const Document& document) : document_(document) {}

    void refresh();
    /// Returns whether any line has moved.
    bool followEdits();

    bool isEmpty() const { return lines_.empty(); }
    /// Null for a line that did not run.
    const Counters* at(int line) const;
    void paint(QPainter& painter, const QRectF& cell, int line) const;
    /// Its share and its main stall; empty for a line with no samples.
    QString headline(int line) const;
    QString help(int line) const;

private:
    /// "Stale: " or "Recorded: ", or nothing.
    QString caveat() const;

    const Document& document_;
    std::map<int, Counters> lines_;
    Counters total_;
    std::uint64_t most_ = 0;
    LineMap toEditor_;
};

}  // namespace warpbench::gui
