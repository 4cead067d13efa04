#pragma once

#include "inspect/traced_kernel.hpp"
#include "report/trace/space_counts.hpp"

/// The words of a trace, which the window and the command line share.
namespace warpbench {

/// "launch rows (grid 32, 256 threads per block)", or "the launch on line 14 (32x32 threads per block) and a guessed
/// problem size".
std::string traced_launch_text(const TracedKernel& traced);
/// "all 1,024 warps", "scaled up from 64 of 131,072 warps".
std::string traced_extent_text(const Trace& trace);

/// A count as `format_count` writes it, or "?" when it is unknown.
std::string traced_count_text(const Counters& counters, std::uint64_t Counters::* count);
/// "4.19M global sectors (524k would do)", for one space of memory.
std::string stated_traffic_text(const Counters& total, const SpaceCounts& kind);
/// "4.19M global sectors (524k would do), 1.05M shared passes". Where no size is stated, it gives the ratios alone.
std::string traffic_text(const TracedKernel& traced);

/// All that a trace leaves open: what it could not follow, and which hazards it did not look for.
std::vector<std::string> open_points(const TracedKernel& traced);
/// "Not traced: ...", with `open_points` or the reason that there is no trace. It is empty if nothing is left open.
std::string not_traced_text(const KernelTrace& trace);

}  // namespace warpbench
