#pragma once

#include "channel.hpp"

#include <condition_variable>
#include <thread>

namespace warpbench {

/// Lasts as long as a request. It sends heartbeats, and ends the process when the time is up or the input closes: a
/// kernel that never ends cannot be stopped in any other way.
class Watchdog {
public:
    explicit Watchdog(Channel& channel);

    /// Sets a time limit that counts from now. `if_late` ends the error that is sent when the time runs out.
    void limit_to(double seconds, std::string if_late);

private:
    void watch(Channel& channel, const std::stop_token& stop);

    std::mutex mutex_;
    std::optional<double> limit_s_;
    std::string if_late_;
    std::chrono::steady_clock::time_point since_;
    std::condition_variable_any dismissed_;
    std::jthread thread_;
};

}  // namespace warpbench
