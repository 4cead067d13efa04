#pragma once

#include "gpu/helper_kernels.hpp"

#include <functional>

namespace warpbench {

/// Times single launches with events. The events and the launch are queued behind a blocking kernel and released
/// together, so that the host's time to submit them is not measured. A timer's events and memory are freed only when
/// the device's context ends.
class Timer {
public:
    using Work = std::function<Result<>()>;

    /// The device must be active.
    static Result<Timer> create(const Device& device, const HelperKernels& kernels);

    /// Times the work that `enqueue` queues, in microseconds.
    Result<double> sample(const Work& enqueue, CacheState cache);

    /// The smallest step that was seen between two times.
    double resolution_us() const { return resolution_us_; }
    /// The speed of a copy within the GPU's memory, counting the bytes read plus those written. It is unset when the
    /// GPU had no room for a copy much larger than its L2.
    std::optional<double> copy_gigabytes_per_second() const { return copy_rate_; }

private:
    Timer(const Device& device, const HelperKernels& kernels) : device_(&device), kernels_(kernels) {}
    Result<> sweep(std::uint32_t words);
    Result<> measure_resolution();
    Result<> measure_copy();

    const Device* device_;
    HelperKernels kernels_;
    cuda::Handle start_ = nullptr;
    cuda::Handle end_ = nullptr;
    std::uint32_t* flag_ = nullptr;  ///< host memory that the GPU sees at `flag_address_`
    cuda::Address flag_address_ = 0;
    std::uint32_t ticket_ = 0;
    cuda::Address sweep_data_ = 0;
    std::uint32_t sweep_words_ = 0;
    double resolution_us_ = 0;
    std::optional<double> copy_rate_;
};

}  // namespace warpbench
