#pragma once

#include "sweep/built_point.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace warpbench {

/// Builds, reads and traces points on all cores, while the calling thread times others. Its threads end with it.
class SweepBuilds {
public:
    /// The job and the plan must outlive it.
    SweepBuilds(const SweepJob& job, const SweepPlan& plan, CompileOptions options);
    ~SweepBuilds();

    std::size_t workers() const { return workers_.size(); }

    /// Queues a group of points, which must meet the requirement of `build_together`.
    void add(std::vector<Coordinates> group);

    using Wanted = std::function<bool(const Coordinates&)>;
    /// Waits for a finished point that is wanted, and hands it over. The result is unset if there is none by the
    /// deadline, or when `stop` is requested.
    std::optional<BuiltPoint> take(const Wanted& is_wanted, const std::stop_token& stop,
                                   Clock::time_point deadline = Clock::time_point::max());

private:
    void work(const std::stop_token& stop);
    void finish_group(std::span<const Coordinates> group, const std::stop_token& stop);
    void deliver(BuiltPoint point);

    const SweepJob& job_;
    const SweepPlan& plan_;
    const CompileOptions options_;
    std::mutex mutex_;  ///< It guards the next two members.
    std::deque<std::vector<Coordinates>> waiting_;
    std::deque<BuiltPoint> finished_;
    std::condition_variable_any changed_;
    std::vector<std::jthread> workers_;
};

}  // namespace warpbench
