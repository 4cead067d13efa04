#include "trace/warp_stack.hpp"

namespace warpbench::tracing {
namespace {

/// Values deeper in the stack are not kept, so that a block of 32 warps needs at most 10 MB.
constexpr std::size_t most_stack_words = 2048;

std::size_t stack_word(Word offset) {
    return (LaunchMemory::stack_top - 1 - offset) / sizeof(Word);
}

}  // namespace

WarpValue WarpStack::load(const Lanes& offsets, LaneMask lanes, const AccessForm& form) const {
    WarpValue loaded;
    for_each_lane(lanes, [&](std::size_t lane) {
        const std::size_t word = stack_word(offsets[lane]);
        if (word >= words_.size()) return;
        const Word held = words_[word].lanes[lane];
        if (has_lane(words_[word].known, lane)) {
            loaded.set_lane(lane, extended(held >> (8 * (offsets[lane] % sizeof(Word))), form), true);
        } else if (form.bytes >= sizeof(Word)) {
            loaded.set_lane(lane, held, false);
        }
    });
    return loaded;
}

void WarpStack::store(const Lanes& offsets, LaneMask lanes, const AccessForm& form, const WarpValue& value) {
    for_each_lane(lanes, [&](std::size_t lane) {
        const std::size_t word = stack_word(offsets[lane]);
        if (word >= most_stack_words) return;
        if (word >= words_.size()) words_.resize(word + 1);
        WarpValue& held = words_[word];
        if (form.bytes >= sizeof(Word)) {
            held.set_lane(lane, value.lanes[lane], has_lane(value.known, lane));
        } else if (has_lane(held.known & value.known, lane)) {
            const Word shift = 8 * (offsets[lane] % sizeof(Word));
            const Word part = ((Word{1} << (8 * form.bytes)) - 1) << shift;
            held.set_lane(lane, (held.lanes[lane] & ~part) | (value.lanes[lane] << shift & part), true);
        } else {
            held.set_lane(lane, no_fingerprint, false);
        }
    });
}

void WarpStack::forget(LaneMask lanes) {
    for (WarpValue& word : words_) word.take({}, lanes);
}

}  // namespace warpbench::tracing
