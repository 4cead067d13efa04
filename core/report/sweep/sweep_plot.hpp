#pragma once

#include "report/sweep/sweep_rows.hpp"

namespace warpbench {

/// In place of an axis's fixed value, this takes whichever value gave the least time.
inline const std::string fastest_value = "*";

struct PlotChoice {
    std::string x{};       ///< an axis's key
    std::string series{};  ///< An axis's key. If it is empty, all the other axes make the series.
    Coordinates fixed{};   ///< The value to show of each remaining axis. By default that is the axis's first.
    SweepFigure figure = SweepFigure::time;
};

/// The groups of bars of one plot. It points into its table, which must outlive it.
struct SweepPlot {
    struct Series {
        std::string name;
        std::vector<const SweepRow*> rows;  ///< for each group; null where there is no point
    };

    SweepFigure figure = SweepFigure::time;
    std::string x_title{};
    std::vector<std::string> groups{};
    std::vector<Series> series{};

    std::vector<const SweepRow*> rows() const;
};

/// The GPUs of a measured figure, and versions that differ, always get series of their own.
SweepPlot make_plot(const SweepTable& table, const PlotChoice& choice);

/// Returns the axes that need a fixed value under this choice.
std::vector<const SweepAxis*> axes_to_fix(const SweepTable& table, const PlotChoice& choice);

/// Returns the quickest timed row that has no hazard and whose output is not in doubt, or null if there is none.
/// Of rows that differ only by chance, it is the first.
const SweepRow* fastest(std::span<const SweepRow* const> rows);

}  // namespace warpbench
