#pragma once

#include "compile/compile.hpp"
#include "experiment/sweep_plan.hpp"

#include <condition_variable>
#include <thread>

namespace warpbench {

struct SweptBuild {
    Toolkit toolkit;
    std::shared_ptr<const Build> build;
};

/// Compiles the points of a sweep on all cores, once for each config. Its threads end with it.
class SweepBuilds {
public:
    SweepBuilds(const SweepJob& job, const SweepPlan& plan, CompileOptions options);

    /// Waits until one of `points` is built, removes it from them and returns it. Unset once `stop` is requested and
    /// none of them is ready.
    std::optional<std::size_t> take_ready(std::vector<std::size_t>& points, const std::stop_token& stop);
    /// Of a point that has been taken. One that does not compile is an error.
    const Result<SweptBuild>& of(std::size_t point) const { return *slots_[slot_of_[point]].result; }

private:
    struct Slot {
        Coordinates at;
        std::optional<Result<SweptBuild>> result{};
    };

    void work(const std::stop_token& stop);
    Result<SweptBuild> build(const Coordinates& at, const std::stop_token& stop) const;

    const SweepJob& job_;
    const CompileOptions options_;
    std::vector<std::size_t> slot_of_;
    std::mutex mutex_;  ///< guards the next two, but for a result that is set
    std::vector<Slot> slots_;
    std::size_t started_ = 0;
    std::condition_variable_any finished_;
    std::vector<std::jthread> workers_;
};

}  // namespace warpbench
