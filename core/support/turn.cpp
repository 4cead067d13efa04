#include "support/turn.hpp"

#include <condition_variable>
#include <mutex>
#include <set>

namespace warpbench {
namespace {

struct HeldTurns {
    std::mutex mutex;
    std::condition_variable_any one_ended;
    std::set<std::string> keys;
};

HeldTurns& held_turns() {
    static HeldTurns turns;
    return turns;
}

}  // namespace

Turn::Turn(std::string key, const std::stop_token& stop) : key_(std::move(key)) {
    HeldTurns& turns = held_turns();
    std::unique_lock lock(turns.mutex);
    turns.one_ended.wait(lock, stop, [&] { return !turns.keys.contains(key_); });
    is_held_ = turns.keys.insert(key_).second;
}

Turn::~Turn() {
    if (!is_held_) return;
    HeldTurns& turns = held_turns();
    const std::scoped_lock lock(turns.mutex);
    turns.keys.erase(key_);
    turns.one_ended.notify_all();
}

}  // namespace warpbench
