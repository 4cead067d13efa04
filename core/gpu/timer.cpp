#include "gpu/timer.hpp"

#include "stats/summary.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

namespace warpbench {
namespace {

constexpr std::uint32_t sweep_word_bytes = 16;
constexpr unsigned sweep_block = 256;
/// L2 does not evict in strict order, so reading just its size would leave some of the kernel's data in it.
constexpr std::uint64_t sweep_times_l2 = 4;
constexpr std::uint64_t copy_times_l2 = 16;

}  // namespace

Result<Timer> Timer::create(const Device& device, const HelperKernels& kernels) {
    const auto& driver = device.driver();
    const auto check = [&driver](cuda::Status status) { return driver.check(status, "setting up the timer"); };
    Timer timer(device, kernels);
    WB_CHECK(check(driver.event_create(&timer.start_, 0)));
    WB_CHECK(check(driver.event_create(&timer.end_, 0)));

    void* flag = nullptr;
    WB_CHECK(check(driver.mem_host_alloc(&flag, sizeof(std::uint32_t), cuda::host_alloc_device_map)));
    WB_CHECK(check(driver.mem_host_get_device_pointer(&timer.flag_address_, flag, 0)));
    timer.flag_ = static_cast<std::uint32_t*>(flag);
    *timer.flag_ = timer.ticket_;

    const std::uint64_t sweep_bytes = sweep_times_l2 * device.gpu().l2_bytes;
    timer.sweep_words_ = static_cast<std::uint32_t>(sweep_bytes / sweep_word_bytes);
    WB_CHECK(check(driver.mem_alloc(&timer.sweep_data_, sweep_bytes)));
    WB_CHECK(check(driver.memset_d8(timer.sweep_data_, 0, sweep_bytes)));
    WB_CHECK(timer.measure_resolution());
    WB_CHECK(timer.measure_copy());
    return timer;
}

Result<> Timer::measure_resolution() {
    // This times work of many lengths that lie close together, so that some two differ by a single step.
    constexpr std::uint32_t lengths = 64;
    std::set<double> times;
    for (std::uint32_t i = 1; i <= lengths; ++i) {
        WB_TRY(time, sample([&] { return sweep(sweep_words_ / (8 * lengths) * i); }, CacheState::warm));
        times.insert(time);
    }
    double previous = 0;
    resolution_us_ = *times.rbegin();
    for (const double time : times) {
        if (time <= 0) continue;
        resolution_us_ = std::min(resolution_us_, time - previous);
        previous = time;
    }
    resolution_us_ = std::round(resolution_us_ * 1e3) / 1e3;
    return {};
}

Result<> Timer::measure_copy() {
    WB_TRY(free, device_->free_memory());
    const std::uint64_t l2 = device_->gpu().l2_bytes;
    const std::uint64_t bytes = std::min(copy_times_l2, free / 4 / l2) * l2;
    if (bytes < sweep_times_l2 * l2) return {};
    WB_TRY(memory, allocate(*device_, 2 * bytes));
    if (!memory) return {};
    const auto& driver = device_->driver();
    const auto copy = [&] {
        return driver.check(driver.memcpy_on_device(memory->get(), memory->get() + bytes, bytes), "timing a copy");
    };
    // Like a kernel's first launch, the first copy may have to wait for the stream, so it cannot be a sample.
    WB_CHECK(copy());
    std::array<double, 15> times{};
    for (double& time : times) {
        WB_TRY(taken, sample(copy, CacheState::warm));
        time = taken;
    }
    if (const double median = summarize(times).median; median > 0)
        copy_rate_ = 2e-3 * static_cast<double>(bytes) / median;
    return {};
}

Result<> Timer::sweep(std::uint32_t words) {
    return device_->driver().launch(kernels_.sweep, (words / sweep_block) + 1, sweep_block, {&sweep_data_, &words});
}

Result<double> Timer::sample(const Work& enqueue, CacheState cache) {
    const auto& driver = device_->driver();
    if (cache == CacheState::cold) WB_CHECK(sweep(sweep_words_));

    ++ticket_;
    WB_CHECK(driver.launch(kernels_.block, 1, 1, {&flag_address_, &ticket_}));
    WB_CHECK(driver.check(driver.event_record(start_, nullptr), "recording an event"));
    WB_CHECK(enqueue());
    WB_CHECK(driver.check(driver.event_record(end_, nullptr), "the kernel faulted", ErrorKind::kernel_fault));
    std::atomic_ref(*flag_).store(ticket_);

    WB_CHECK(driver.synchronize());
    float milliseconds = 0;
    WB_CHECK(driver.check(driver.event_elapsed_time(&milliseconds, start_, end_), "reading the events"));
    // Events count whole nanoseconds; more digits would be float noise.
    return std::round(static_cast<double>(milliseconds) * 1e6) / 1e3;
}

}  // namespace warpbench
