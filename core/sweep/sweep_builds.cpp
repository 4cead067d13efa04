#include "experiment/sweep_builds.hpp"

#include "experiment/resolve_config.hpp"

namespace warpbench {
namespace {

/// Each may take gigabytes.
constexpr unsigned most_compilers = 16;

}  // namespace

SweepBuilds::SweepBuilds(const SweepJob& job, const SweepPlan& plan, CompileOptions options)
    : job_(job), options_(std::move(options)) {
    std::map<Coordinates, std::size_t> slots;
    for (Coordinates at : plan.points) {
        std::erase_if(at, [](const auto& entry) {
            const auto& [key, value] = entry;
            return key == axis::gpu || key == axis::block || key.starts_with(axis::parameter) ||
                   (key == axis::kernel && !contains(value, "<"));
        });
        if (slots.emplace(at, slots_.size()).second) slots_.push_back({at});
        slot_of_.push_back(slots[at]);
    }
    for (unsigned i = 0; i < std::clamp(std::thread::hardware_concurrency(), 1U, most_compilers); ++i)
        workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void SweepBuilds::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (started_ < slots_.size() && !stop.stop_requested()) {
        Slot& slot = slots_[started_++];
        lock.unlock();
        auto result = build(slot.at, stop);
        lock.lock();
        slot.result = std::move(result);
        finished_.notify_all();
    }
}

Result<SweptBuild> SweepBuilds::build(const Coordinates& at, const std::stop_token& stop) const {
    WB_TRY(from_project, job_.project.config(job_.config));
    WB_TRY(overrides, overrides_at(job_, at));
    const ConfigSpec spec = override_config(from_project, overrides, job_.snapshot.path.parent_path());
    WB_TRY(toolkit, choose_toolkit(job_.toolkits, spec.toolkit, stop));
    const Config config{toolkit.root, *spec.target, spec.flags, spec.defines};
    const auto kernel = at.find(axis::kernel);
    WB_TRY(made, compile_with_kernel(toolkit, job_.snapshot, config, kernel == at.end() ? "" : kernel->second, options_,
                                     stop));
    Build& built = made.build;
    if (built.ok()) return SweptBuild{toolkit, std::make_shared<const Build>(std::move(built))};
    return fail(built.first_error());
}

std::optional<std::size_t> SweepBuilds::take_ready(std::vector<std::size_t>& points, const std::stop_token& stop) {
    auto ready = points.end();
    std::unique_lock lock(mutex_);
    const bool found = finished_.wait(lock, stop, [&] {
        ready = std::ranges::find_if(points,
                                     [this](std::size_t point) { return slots_[slot_of_[point]].result.has_value(); });
        return ready != points.end();
    });
    if (!found) return std::nullopt;
    const std::size_t point = *ready;
    points.erase(ready);
    return point;
}

}  // namespace warpbench
