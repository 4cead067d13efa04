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
    /// Notes that the launch with this id runs Warpbench's build, so that its time is reported separately.
    void note_swapped(std::uint32_t correlation_id);
    /// Reports the launches that have ended, unless such reports have already cost the program too much time. It is
    /// called whenever the program waits for the GPU. That is the last chance for a forked Python worker, which runs no
    /// exit handlers and often ends before the next periodic report.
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
