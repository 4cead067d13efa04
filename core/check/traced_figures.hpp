#pragma once

#include "inspect/traced_kernel.hpp"
#include "model/budget.hpp"

namespace warpbench {

/// The two counters whose ratio is a waste figure, and the finding that explains that waste.
struct WasteCounters {
    std::uint64_t Counters::* used;
    std::uint64_t Counters::* ideal;
    FindingId finding;
};
WasteCounters counters_behind(GuardedFigure waste);

/// What one trace shows of a traced figure.
struct FigureInTrace {
    double at_least = 0;  ///< It is the figure itself when there is no doubt.
    std::string doubt{};  ///< why the figure may be higher
    bool is_scaled = false;
};

/// Reads a figure from a trace. Nothing in the result rests on a guessed part of the launch.
FigureInTrace figure_in_trace(GuardedFigure figure, const KernelTrace& trace, const PtxProgram& ptx);

}  // namespace warpbench
