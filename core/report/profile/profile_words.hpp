#pragma once

#include "model/finding.hpp"
#include "model/profile.hpp"

/// The words of a profile, which the window and the command line share.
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

/// "NVIDIA H100, 2026-12-26; CUDA 13.0, sm_90; launch rows, 32 blocks of 256 threads, N=8192".
std::string origin_text(const Profile& profile);
/// "measured, 78% of the samples", or "traced"; empty for a finding that neither a profile nor a trace has touched.
std::string measured_text(const Finding& finding);
/// Returns a warning when the samples are too few to rank lines by, and otherwise empty text.
std::string sampling_caveat(const Profile& profile);

}  // namespace warpbench
