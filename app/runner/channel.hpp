#pragma once

#include "protocol/messages.hpp"
#include "support/descriptor.hpp"

#include <chrono>
#include <mutex>

namespace warpbench {

/// The runner's end of the protocol. It takes standard output for itself and points descriptor 1 at standard error,
/// so that nothing that the driver prints can break into a message.
class Channel {
public:
    Channel();

    /// Whether a message has started to arrive, or the input has closed. A negative time waits for ever.
    bool has_input(std::chrono::milliseconds timeouts = {}) const;
    /// Waits for the next message. Returns nothing once the input has closed.
    Result<std::optional<Message>> receive();
    /// May be called from any thread.
    void send(const Message& message);

private:
    Descriptor output_;
    std::mutex sending_;
    std::string received_;
};

}  // namespace warpbench
