#pragma once

#include "model/finding.hpp"
#include "model/profile.hpp"

/// The words and plotted points of a profile, which the window and the command line share.
namespace warpbench {

struct CounterRow {
    std::string title;
    std::string text;               ///< "-" when it is unknown
    std::optional<double> share{};  ///< for a bar
    std::string help{};
};

/// Returns the same rows, in the same order, for every profile.
std::vector<CounterRow> counter_rows(const Profile& profile);

struct CounterPair {
    CounterRow a;
    CounterRow b;
};

/// Pairs the rows of two profiles, and leaves out the counts that are 0 on both sides.
std::vector<CounterPair> counter_pairs(const Profile& a, const Profile& b);
/// "Memory throughput: from 12% to 91%.", for the few counters that moved most. If none did, one sentence says so.
std::vector<std::string> moved_counters(const Profile& a, const Profile& b);

/// "waiting for global or local memory"; empty with no samples.
std::string_view main_stall_text(const Counters& counters);
/// Describes an instruction or a line: its samples by reason of stall, and what it executed, on a line each.
std::string counters_help(const Counters& counters, const Counters& total);

/// "NVIDIA H100, 2026-12-26; CUDA 13.0, sm_90; launch rows, 32 blocks of 256, N=8192".
std::string origin_text(const Profile& profile);
/// "measured, 78% of the samples"; empty for a finding that no profile has touched.
std::string measured_text(const Finding& finding);
/// Returns a warning when the samples are too few to rank lines by, and otherwise empty text.
std::string sampling_caveat(const Profile& profile);

/// A launch's point under the roofline of the precision that it used more of.
struct Roofline {
    std::string_view precision;  ///< "FP32"
    double flops_per_byte = 0;   ///< of DRAM traffic
    double gigaflops = 0;
    double peak_gigaflops = 0;
    double peak_gigabytes = 0;

    double ridge() const { return peak_gigaflops / peak_gigabytes; }
    double roof_at(double intensity) const { return std::min(peak_gigaflops, intensity * peak_gigabytes); }
};

/// Returns nothing for a launch with no FP32 or FP64 arithmetic, or with no DRAM traffic.
std::optional<Roofline> roofline_of(const Profile& profile);
/// "0.5 FLOP a byte at 194 FP32 GFLOP/s, 12% of the memory roof".
std::string roofline_text(const Profile& profile);

}  // namespace warpbench
