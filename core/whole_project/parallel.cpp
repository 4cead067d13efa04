#include "whole_project/parallel.hpp"

#include "support/files.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <numeric>
#include <thread>

namespace warpbench {
namespace {

class TaskQueue {
public:
    TaskQueue(std::size_t count, std::size_t most_at_once)
        : waiting_(count), most_at_once_(most_at_once), allowed_(most_at_once) {
        std::iota(waiting_.begin(), waiting_.end(), std::size_t{});
    }

    void work(const ParallelTask& task, const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        const auto may_go_on = [this] { return is_done() || (!waiting_.empty() && running_.size() < allowed_); };
        while (changed_.wait(lock, stop, may_go_on) && !is_done() && !stop.stop_requested()) {
            const std::size_t index = waiting_.front();
            waiting_.pop_front();
            const auto own = running_.emplace(running_.end());
            lock.unlock();
            const bool has_finished = do_task(task, index, *own, stop);
            lock.lock();
            running_.erase(own);
            if (has_finished) {
                allowed_ = std::min(allowed_ + 1, most_at_once_);
            } else {
                waiting_.push_front(index);
            }
            changed_.notify_all();
        }
    }

    /// Returns when all is done. The oldest task is never stopped, so there is always progress.
    void watch_memory(const std::function<bool()>& is_short, const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, stop, std::chrono::milliseconds(100), [this] { return is_done(); })) {
            if (stop.stop_requested()) return;
            const bool is_freeing = std::ranges::any_of(running_, &std::stop_source::stop_requested);
            if (running_.size() < 2 || is_freeing || !is_short()) continue;
            allowed_ = running_.size() - 1;
            running_.back().request_stop();
        }
    }

private:
    bool is_done() const { return waiting_.empty() && running_.empty(); }

    /// Returns false if the task was stopped before it had finished, and so must be done again.
    static bool do_task(const ParallelTask& task, std::size_t index, std::stop_source own,
                        const std::stop_token& stop) {
        const std::stop_callback forward(stop, [&own] { own.request_stop(); });
        const bool succeeded = task(index, own.get_token()).has_value();
        return succeeded || !own.stop_requested();
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::size_t> waiting_;
    std::list<std::stop_source> running_;  ///< the oldest first
    const std::size_t most_at_once_;
    std::size_t allowed_;
};

}  // namespace

Result<> run_in_parallel(std::size_t count, const ParallelLimits& limits, const ParallelTask& task,
                         const std::stop_token& stop) {
    const std::uint64_t at_start = limits.available_memory();
    std::size_t cores = usable_cores();
    if (limits.spares_a_core && cores > 2) --cores;
    const std::size_t fitting = std::clamp<std::size_t>(at_start / gibibyte, 1, cores);
    const std::size_t threads = std::min(count, limits.jobs > 0 ? limits.jobs : fitting);
    const std::uint64_t reserve = std::min(at_start / 8, 2 * gibibyte);

    TaskQueue queue(count, threads);
    {
        std::vector<std::jthread> workers;
        workers.reserve(threads);
        for (std::size_t i = 0; i < threads; ++i) workers.emplace_back([&] { queue.work(task, stop); });
        queue.watch_memory([&] { return limits.available_memory() < reserve; }, stop);
    }
    if (stop.stop_requested()) return cancelled();
    return {};
}

}  // namespace warpbench
