#pragma once

#include "gpu/clock_watch.hpp"
#include "gpu/kernel_launcher.hpp"

namespace warpbench {

/// Decides which launches are timed, and how many.
class Sampler {
public:
    /// The sampler keeps references to its arguments, which must outlive it.
    Sampler(KernelLauncher& launcher, const ClockWatch& clocks, const MeasureRequest& request, double resolution_us)
        : launcher_(launcher), clocks_(clocks), request_(request), resolution_us_(resolution_us) {}

    /// Takes a few samples of a lone kernel at once, on a GPU that may still be raising its clocks.
    Result<Series> glance(CacheState cache);
    /// Warms up, and then samples a lone kernel, or takes blocks of A and B until there is a verdict.
    Result<Series> measure(CacheState cache);

private:
    using Seconds = KernelLauncher::Seconds;
    using Clock = std::chrono::steady_clock;

    Result<> warm_up(CacheState cache);
    Result<> take(std::size_t side, Series& series);
    bool wants_another_sample(std::size_t taken, Seconds spent) const;
    bool wants_another_block(const Series& series, Seconds spent) const;

    KernelLauncher& launcher_;
    const ClockWatch& clocks_;
    const MeasureRequest& request_;
    double resolution_us_;
    Clock::time_point next_clock_reading_;
};

}  // namespace warpbench
