#include "sweep/sweep_builds.hpp"

#include "support/capacity.hpp"
#include "support/without_exceptions.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// The number of compilers is limited, because each may take gigabytes of memory.
constexpr std::size_t most_compilers = 16;

}  // namespace

SweepBuilds::SweepBuilds(const SweepJob& job, const SweepPlan& plan, CompileOptions options)
    : job_(job), plan_(plan), options_(std::move(options)) {
    const std::size_t compilers = std::min(usable_cores(), most_compilers);
    for (std::size_t i = 0; i < compilers; ++i)
        workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

SweepBuilds::~SweepBuilds() {
    // All threads are stopped at once. Otherwise each would go on compiling until the one before it had been joined.
    for (std::jthread& worker : workers_) worker.request_stop();
}

void SweepBuilds::add(std::vector<Coordinates> group) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(group));
    changed_.notify_all();
}

void SweepBuilds::deliver(BuiltPoint point) {
    const std::scoped_lock lock(mutex_);
    finished_.push_back(std::move(point));
    changed_.notify_all();
}

void SweepBuilds::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const std::vector<Coordinates> group = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        finish_group(group, stop);
        lock.lock();
    }
}

void SweepBuilds::finish_group(std::span<const Coordinates> group, const std::stop_token& stop) {
    const auto builds = without_exceptions([&]() -> Result<std::vector<Result<SweptBuild>>> {
        return build_together(job_, plan_, group, options_, stop);
    });
    std::map<const Build*, PointReader> readers;
    for (std::size_t i = 0; i < group.size() && !stop.stop_requested(); ++i) {
        auto point = without_exceptions([&]() -> Result<BuiltPoint> {
            WB_CHECK(builds);
            const Result<SweptBuild>& built = (*builds)[i];
            WB_CHECK(built);
            PointReader& reader = readers.try_emplace(built->build.get(), job_, plan_, *built, options_).first->second;
            return reader.read(group[i], built->kernel, stop);
        });
        if (point) {
            deliver(std::move(*point));
            continue;
        }
        BuiltPoint failed{blank_point(job_, plan_, group[i])};
        record_failure(failed.point, point.error(), job_);
        deliver(std::move(failed));
    }
}

std::optional<BuiltPoint> SweepBuilds::take(const Wanted& is_wanted, const std::stop_token& stop,
                                            Clock::time_point deadline) {
    const auto first_wanted = [&] {
        return std::ranges::find_if(finished_, [&](const BuiltPoint& each) { return is_wanted(each.point.at); });
    };
    std::unique_lock lock(mutex_);
    if (!changed_.wait_until(lock, stop, deadline, [&] { return first_wanted() != finished_.end(); }))
        return std::nullopt;
    const auto found = first_wanted();
    BuiltPoint point = std::move(*found);
    finished_.erase(found);
    return point;
}

}  // namespace warpbench
