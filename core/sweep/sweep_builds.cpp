#include "sweep/sweep_builds.hpp"

#include "request/make_build.hpp"
#include "support/without_exceptions.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Each compiler may take gigabytes.
constexpr unsigned most_compilers = 16;

/// A kernel changes the build only when it is an instance of a template, which may have to be added to the source.
bool changes_the_build(const std::string& key, const std::string& value) {
    if (key == axis::kernel) return contains(value, "<");
    return key != axis::gpu && key != axis::block && !key.starts_with(axis::parameter);
}

}  // namespace

SweepBuilds::SweepBuilds(const SweepJob& job, const SweepPlan& plan, CompileOptions options)
    : job_(job), options_(std::move(options)) {
    std::map<Coordinates, std::size_t> slot_at;
    for (Coordinates at : plan.points) {
        std::erase_if(at, [](const auto& entry) { return !changes_the_build(entry.first, entry.second); });
        if (!slot_at.contains(at)) {
            slot_at[at] = slots_.size();
            slots_.push_back({at});
        }
        slot_of_.push_back(slot_at[at]);
    }
    const unsigned compilers = std::clamp(std::thread::hardware_concurrency(), 1U, most_compilers);
    for (unsigned i = 0; i < compilers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void SweepBuilds::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (started_ < slots_.size() && !stop.stop_requested()) {
        Slot& slot = slots_[started_++];
        lock.unlock();
        auto result = without_exceptions([&] { return build(slot.at, stop); });
        lock.lock();
        slot.result = std::move(result);
        finished_.notify_all();
    }
}

Result<SweptBuild> SweepBuilds::build(const Coordinates& at, const std::stop_token& stop) const {
    WB_TRY(choices, choices_at(job_, at));
    WB_TRY(request, resolve(job_.base.input(), choices, job_.base.machine(), stop));
    const std::string kernel = at.contains(axis::kernel) ? at.at(axis::kernel) : "";
    WB_TRY(made, make_build(request, options_, kernel, stop));
    if (!made.build.ok()) return fail(made.build.first_error());
    return SweptBuild{std::move(made.toolkit), std::make_shared<const Build>(std::move(made.build))};
}

std::optional<std::size_t> SweepBuilds::wait_for_any(std::span<const std::size_t> points, const std::stop_token& stop) {
    const auto is_built = [this](std::size_t point) { return slots_[slot_of_[point]].result.has_value(); };
    std::unique_lock lock(mutex_);
    if (!finished_.wait(lock, stop, [&] { return std::ranges::any_of(points, is_built); })) return std::nullopt;
    return *std::ranges::find_if(points, is_built);
}

}  // namespace warpbench
