#pragma once

#include "cupti.hpp"
#include "reporter.hpp"

#include <set>

namespace warpbench {

/// Has CUPTI time every kernel of this process, and hands the times to the reporter. There can be only one.
class KernelTimer {
public:
    KernelTimer(const cupti::Cupti& cupti, Reporter& reporter) : cupti_(cupti), reporter_(reporter) {}

    Result<> start();
    /// The launch with this number runs Warpbench's build.
    void note_swapped(std::uint32_t correlation_id);
    /// Reports what has ended, unless that has taken more than its share of the time. A forked Python worker ends with
    /// no exit handlers, often before a periodic report, but it has waited for the GPU first.
    void report_if_cheap();
    /// Reports every launch, as must be done before its context ends.
    void report_all();
    /// Makes the last report. CUPTI must not be called after it, since the process is taking it apart.
    void finish();

private:
    using Clock = std::chrono::steady_clock;

    void report_periodically();
    void report(std::uint32_t flags);
    void take_records(std::uint8_t* buffer, std::size_t used);

    const cupti::Cupti& cupti_;
    Reporter& reporter_;
    std::mutex swapped_mutex_;
    std::set<std::uint32_t> swapped_;

    std::mutex flush_mutex_;  ///< It guards the members below.
    bool is_finished_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::duration spent_in_callers_{};
};

}  // namespace warpbench
