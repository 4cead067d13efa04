#include "trace/shared_values.hpp"

#include <algorithm>

namespace warpbench::tracing {

void SharedValues::start_block() {
    forget();
    is_trusted_ = true;
}

void SharedValues::distrust() {
    forget();
    is_trusted_ = false;
}

void SharedValues::load(const Lanes& addresses, LaneMask lanes, const AccessForm& form, WarpValue& loaded) const {
    const Word size = std::min<Word>(form.bytes, sizeof(Word));
    for_each_lane(lanes, [&](std::size_t lane) {
        Word value = 0;
        for (Word i = 0; i < size; ++i) {
            const std::size_t at = std::size_t{addresses[lane]} + i;
            if (at >= bytes_.size() || !bytes_[at]) return;
            value |= Word{*bytes_[at]} << (8 * i);
        }
        loaded.set_lane(lane, extended(value, form), true);
    });
}

void SharedValues::store(const Lanes& addresses, LaneMask lanes, const AccessForm& form, const WarpValue& value) {
    if (!is_trusted_) return;
    const Word size = std::min<Word>(form.bytes, sizeof(Word));
    for_each_lane(lanes, [&](std::size_t lane) {
        const std::size_t at = addresses[lane];
        if (at >= largest_shared_bytes) return;
        if (at + size > bytes_.size()) bytes_.resize(at + size);
        for (Word i = 0; i < size; ++i) {
            bytes_[at + i].reset();
            if (has_lane(value.known, lane)) bytes_[at + i] = static_cast<std::uint8_t>(value.lanes[lane] >> (8 * i));
        }
    });
}

}  // namespace warpbench::tracing
