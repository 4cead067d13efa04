#include "whole_project/parallel.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <fstream>
#include <limits>
#include <list>
#include <mutex>
#include <numeric>
#include <thread>

namespace warpbench {
namespace {

/// Reads the number that follows `key` at the start of a line in a file of /proc or /sys.
std::optional<std::uint64_t> number_in(const fs::path& file, std::string_view key = "") {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        std::string_view rest = line;
        if (consume(rest, key)) return parse_number<std::uint64_t>(before(trim(rest), " "));
    }
    return std::nullopt;
}

/// Returns this process's control group and those above it, each of which may have a limit.
std::vector<fs::path> control_groups() {
    const fs::path top = "/sys/fs/cgroup";
    std::vector<fs::path> groups{top};
    std::ifstream stream("/proc/self/cgroup");
    for (std::string line; std::getline(stream, line);) {
        if (!line.starts_with("0::/")) continue;
        for (const fs::path& part : fs::path(after(line, "0::/"))) groups.push_back(groups.back() / part);
    }
    return groups;
}

std::size_t usable_cores() {
    cpu_set_t allowed{};
    std::size_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                            : std::thread::hardware_concurrency();
    // A container often sees all the cores of its host, and gets the time of a few.
    for (const fs::path& group : control_groups()) {
        std::size_t quota = 0;
        std::size_t period = 0;
        std::ifstream(group / "cpu.max") >> quota >> period;
        if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
    }
    return std::max<std::size_t>(cores, 1);
}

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

std::uint64_t available_memory() {
    const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
    std::uint64_t available = kibibytes ? *kibibytes * 1024 : std::numeric_limits<std::uint64_t>::max();
    for (const fs::path& group : control_groups()) {
        const auto limit = number_in(group / "memory.max");
        if (!limit) continue;
        // Only anonymous and shared memory count as used. Shared memory includes scratch files on a tmpfs. The rest is
        // mostly cached files, which Linux drops when memory is needed.
        const std::uint64_t used = number_in(group / "memory.stat", "anon ").value_or(0) +
                                   number_in(group / "memory.stat", "shmem ").value_or(0);
        available = std::min(available, *limit - std::min(*limit, used));
    }
    return available;
}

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
