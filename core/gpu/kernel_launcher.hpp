#pragma once

#include "gpu/loaded_kernel.hpp"
#include "gpu/timer.hpp"

#include <algorithm>
#include <chrono>

namespace warpbench {

/// How the runner's process takes part in a measurement.
class MeasureListener {
public:
    virtual ~MeasureListener() = default;

    /// What kernels have printed since the last call, cut to a bound.
    virtual std::string take_printed() = 0;
    virtual bool is_cancelled() = 0;
    /// A stage with a time limit of its own starts. `if_late` says what running out of time would mean.
    virtual void start_stage(std::string if_late) = 0;
    virtual void send_early(const MeasureReply& reply) = 0;
};

/// Launches the kernels of one request on their buffers, so that every launch starts from the same contents. A `side`
/// is 0 for A or a lone kernel, and 1 for B.
class KernelLauncher {
public:
    using Seconds = std::chrono::duration<double>;

    /// Loads and checks all the kernels, and then launches each once to find out which buffers it changes.
    static Result<KernelLauncher> start(const MeasureRequest& request, BufferPool& pool, Timer& timer,
                                        MeasureListener& listener);

    std::size_t side_count() const { return kernels_.size(); }
    const LoadedKernel& kernel(std::size_t side) const { return kernels_.at(side); }
    /// Returns what the side's first launch printed, overran and changed.
    const SideReply& first_launch(std::size_t side) const { return first_launches_.at(side); }
    /// Returns the time of the slowest first launch, by the host's clock.
    Seconds launch_time() const { return launch_time_; }
    /// Whether any side changes its buffer of that name.
    bool is_changed_anywhere(const std::string& name) const {
        return std::ranges::any_of(changed_,
                                   [&](const DeviceBuffer* buffer) { return buffer->description().name == name; });
    }

    /// Leaves the side's results in the buffers, launching it unless they are there.
    Result<> produce(std::size_t side);
    /// Launches the side after `poison` has altered the restored buffers.
    Result<> launch_poisoned(std::size_t side, const Timer::Work& poison);
    Result<double> sample(std::size_t side, CacheState cache);

    /// Puts "side A: " in front of a failure, where there are two.
    template <class T>
    Result<T> naming_side(std::size_t side, Result<T> result) const {
        if (!has_two_sides_) return result;
        return about(side == 0 ? "side A" : "side B", std::move(result));
    }

private:
    KernelLauncher(const Device& device, Timer& timer, MeasureListener& listener)
        : device_(&device), timer_(&timer), listener_(&listener) {}
    Result<> restore();
    Result<> launch(std::size_t side, std::string_view if_late = "may never end");
    Result<> launch_first(std::size_t side);

    const Device* device_;
    Timer* timer_;
    MeasureListener* listener_;
    bool has_two_sides_ = false;
    std::vector<LoadedKernel> kernels_;
    std::vector<SideReply> first_launches_;
    std::vector<DeviceBuffer*> changed_;
    std::optional<std::size_t> produced_;  ///< the side whose results the buffers hold
    Seconds launch_time_{};
};

}  // namespace warpbench
