#include "watchdog.hpp"

#include <poll.h>

#include <chrono>
#include <cstdlib>

namespace warpbench {
namespace {

bool input_is_closed() {
    pollfd input{STDIN_FILENO, POLLRDHUP, 0};
    return ::poll(&input, 1, 0) > 0;
}

}  // namespace

Watchdog::Watchdog(Channel& channel) {
    // The first heartbeat precedes any work, so that the client knows whether a runner that died took up the request.
    channel.send(Heartbeat{});
    thread_ = std::jthread([this, &channel](const std::stop_token& stop) { watch(channel, stop); });
}

void Watchdog::limit_to(double seconds, std::string if_late) {
    const std::scoped_lock lock(mutex_);
    limit_s_ = seconds;
    if_late_ = std::move(if_late);
    since_ = std::chrono::steady_clock::now();
}

void Watchdog::watch(Channel& channel, const std::stop_token& stop) {
    using namespace std::chrono;
    auto last_beat = steady_clock::now();
    std::unique_lock lock(mutex_);
    while (!dismissed_.wait_for(lock, stop, 20ms, [&stop] { return stop.stop_requested(); })) {
        if (input_is_closed()) std::_Exit(0);
        const auto now = steady_clock::now();
        if (limit_s_ && duration<double>(now - since_).count() >= *limit_s_) {
            channel.send(
                Error{ErrorKind::kernel_timeout,
                      fmt::format("the run was stopped at its time limit of {:g} s; {}", *limit_s_, if_late_)});
            std::_Exit(restart_status);
        }
        if (now - last_beat < 1s) continue;
        channel.send(Heartbeat{});
        last_beat = now;
    }
}

}  // namespace warpbench
