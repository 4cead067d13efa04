#pragma once

#include <stop_token>
#include <string>

namespace warpbench {

/// While a turn lasts, other threads of this process wait for a turn with the same key. A thread that has waited finds
/// in a cache what it would otherwise have computed a second time.
class Turn {
public:
    /// Waits for the turn. A stop ends the wait, and the thread then goes on without one.
    Turn(std::string key, const std::stop_token& stop);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn(Turn&&) = delete;
    Turn& operator=(const Turn&) = delete;
    Turn& operator=(Turn&&) = delete;

private:
    std::string key_;
    bool is_held_ = false;
};

}  // namespace warpbench
