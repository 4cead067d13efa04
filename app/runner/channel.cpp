#include "channel.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>
#include <cerrno>

namespace warpbench {

Channel::Channel() : output_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool Channel::has_input(std::chrono::milliseconds timeouts) const {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return !received_.empty() || ::poll(&input, 1, static_cast<int>(timeouts.count())) > 0;
}

Result<std::optional<Message>> Channel::receive() {
    for (;;) {
        auto message = take_message(received_);
        if (!message || *message) return message;
        std::array<char, 65536> buffer;
        const ssize_t got = ::read(STDIN_FILENO, buffer.data(), buffer.size());
        if (got == 0 || (got < 0 && errno != EINTR)) return std::nullopt;
        if (got > 0) received_.append(buffer.data(), static_cast<std::size_t>(got));
    }
}

void Channel::send(const Message& message) {
    // srun passes output on only when a line ends.
    const std::string frame = encode(message) + '\n';
    const std::scoped_lock lock(sending_);
    output_.write_all(frame);
}

}  // namespace warpbench
