#include "support/interrupt.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace warpbench {

std::stop_token stop_on_interrupt() {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // A signal that is ignored, as under nohup or in a script's background job, must stay ignored.
        struct sigaction current{};
        ::sigaction(number, nullptr, &current);
        if (current.sa_handler != SIG_IGN) ::sigaddset(&signals, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    const std::stop_source source;
    std::thread([signals, source] {
        int number = 0;
        ::sigwait(&signals, &number);
        source.request_stop();
        ::sigwait(&signals, &number);
        std::_Exit(128 + number);
    }).detach();
    return source.get_token();
}

}  // namespace warpbench
