#pragma once

#include "compile/compile.hpp"
#include "sweep/sweep_plan.hpp"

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

    /// Waits until one of `points` is built, and returns it. The result is unset once `stop` is requested and none of
    /// them is ready.
    std::optional<std::size_t> wait_for_any(std::span<const std::size_t> points, const std::stop_token& stop);
    /// Returns the build of a point that `wait_for_any` has returned. A source that does not compile is an error.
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
    std::mutex mutex_;  ///< It guards the next two members. A result that is set never changes, and needs no lock.
    std::vector<Slot> slots_;
    std::size_t started_ = 0;
    std::condition_variable_any finished_;
    std::vector<std::jthread> workers_;
};

}  // namespace warpbench
