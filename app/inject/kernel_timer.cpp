#include "kernel_timer.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace warpbench {
namespace {

/// CUPTI's callbacks for buffers take no user pointer, so they find the timer here.
KernelTimer* only_timer = nullptr;

void give_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
    *buffer = static_cast<std::uint8_t*>(std::malloc(mebibyte));
    *bytes = *buffer != nullptr ? mebibyte : 0;
    *most_records = 0;
}

}  // namespace

Result<> KernelTimer::start() {
    only_timer = this;
    const auto take_buffer = [](cuda::Handle /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                                std::size_t /*bytes*/, std::size_t used) {
        only_timer->reporter_.attempt([&] {
            only_timer->take_records(buffer, used);
            return Result<>();
        });
        std::free(buffer);
    };
    WB_CHECK(cupti_.check(cupti_.register_buffers(give_buffer, take_buffer)));
    WB_CHECK(cupti_.check(cupti_.enable_activity(cupti::concurrent_kernels)));
    std::thread([this] { report_periodically(); }).detach();
    return {};
}

void KernelTimer::report_periodically() {
    // The program's signals are for its own threads.
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const std::scoped_lock lock(flush_mutex_);
        if (is_finished_) return;
        report(0);
    }
}

void KernelTimer::report(std::uint32_t flags) {
    reporter_.attempt([&] {
        if (!is_finished_) cupti_.flush(flags);
        reporter_.post();
        return Result<>();
    });
}

void KernelTimer::note_swapped(std::uint32_t correlation_id) {
    const std::scoped_lock lock(swapped_mutex_);
    swapped_.insert(correlation_id);
}

void KernelTimer::report_if_cheap() {
    // These reports may take 10 ms, plus a thousandth of the time for which the process has used CUDA.
    constexpr std::chrono::milliseconds first_allowance{10};
    constexpr int inverse_share = 1000;
    const std::unique_lock lock(flush_mutex_, std::try_to_lock);
    const auto now = Clock::now();
    if (!lock || spent_in_callers_ > first_allowance + ((now - start_) / inverse_share)) return;
    report(0);
    spent_in_callers_ += Clock::now() - now;
}

void KernelTimer::report_all() {
    const std::scoped_lock lock(flush_mutex_);
    report(cupti::forced_flush);
}

void KernelTimer::finish() {
    const std::scoped_lock lock(flush_mutex_);
    report(cupti::forced_flush);
    is_finished_ = true;
    reporter_.note([](LibraryReport& last) { last.has_ended = true; });
    reporter_.post();
}

void KernelTimer::take_records(std::uint8_t* buffer, std::size_t used) {
    std::map<LaunchKind, std::vector<std::uint64_t>> times;
    std::size_t untimed = 0;
    cupti_.dropped_records(nullptr, 0, &untimed);
    for (const cupti::KernelRecord* record = nullptr; cupti_.next_record(buffer, used, &record) == cupti::success;) {
        if (record->kind != cupti::concurrent_kernels) continue;
        if (record->start_ns == 0 || record->end_ns < record->start_ns || record->name == nullptr) {
            ++untimed;
            continue;
        }
        const std::scoped_lock lock(swapped_mutex_);
        const LaunchKind kind{.kernel = record->name,
                              .registers = record->registers,
                              .is_swapped = swapped_.erase(record->correlation_id) > 0,
                              .shape = {record->grid, record->block, record->dynamic_shared_bytes},
                              .is_in_graph = record->graph_node_id != 0};
        times[kind].push_back(record->end_ns - record->start_ns);
    }
    reporter_.note([&](LibraryReport& next) {
        for (auto& [kind, nanoseconds] : times) next.times.push_back({kind, std::move(nanoseconds)});
        next.untimed_launches += untimed;
    });
}

}  // namespace warpbench
