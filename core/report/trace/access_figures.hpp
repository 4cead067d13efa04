#pragma once

#include "inspect/traced_kernel.hpp"

/// The figures of a trace that stand beside instructions, lines and builds.
namespace warpbench {

/// An instruction that uses memory, with what one request of a warp costs there. It points into a `TracedKernel`.
struct TracedAccess {
    const Heat::Spot* spot = nullptr;
    MemorySpace space = MemorySpace::global;
    /// The most wasteful request. It is null for local memory, and where the cost is unknown.
    const AccessSample* sample = nullptr;
    std::optional<std::uint64_t> used{};  ///< sectors or passes
    std::uint64_t ideal = 0;

    CodePlace place() const { return {spot->code->section->name, spot->row().address}; }
    /// The share of the request's cost that is needless. It is 0 where the cost is unknown.
    double waste() const;
};

/// The result is unset for an instruction that has no traffic.
std::optional<TracedAccess> traced_access(const TracedKernel& traced, const Heat::Spot& spot);
/// The access with more waste is worse. With equal waste, an unknown cost is worse than a known one, since it may hide
/// waste. Otherwise the larger cost is worse.
bool is_worse_access(const TracedAccess& a, const TracedAccess& b);
/// The worst access of each line of one file. A line includes what is inlined there.
std::map<int, TracedAccess> worst_access_by_line(const TracedKernel& traced, std::string_view file);

/// "32 sectors / 4" where 4 would do, "1 pass", "? sectors".
std::string request_text(const TracedAccess& access);
/// Explains `request_text`, and gives `totals`, which are those of the instruction or of its line.
std::string traced_access_help(const TracedKernel& traced, const TracedAccess& access, const Counters& totals);
/// "Traced with launch rows (grid 32, 256 threads per block); all 256 warps."
std::string traced_with_text(const TracedKernel& traced);

/// A kernel's global sectors or shared passes, in few characters.
struct TrafficFigure {
    std::string value;     ///< "4.19M" or "?". Where no size is stated, it is a multiple of the ideal.
    std::string waste{};   ///< the multiple of the ideal, unless that is 1 or is the value
    std::string change{};  ///< "-88%" or "was 8x". It is empty if there is no change, or the change is unknown.
    bool is_wasteful = false;
};

/// `before` is the same kernel's trace in the previous build, or null.
TrafficFigure traffic_figure(const TracedKernel& traced, const TracedKernel* before, MemorySpace space);

}  // namespace warpbench
