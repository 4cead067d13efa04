#pragma once

#include "trace/warp_values.hpp"

namespace warpbench::tracing {

/// The local memory of a warp's threads. Its values are always followed, because indices and pointers are spilled
/// there.
class WarpStack {
public:
    /// These take the offset of each lane's word, and move at most one word.
    WarpValue load(const Lanes& offsets, LaneMask lanes, const AccessForm& form) const;
    void store(const Lanes& offsets, LaneMask lanes, const AccessForm& form, const WarpValue& value);
    void forget(LaneMask lanes);
    void clear() { words_.clear(); }

private:
    std::vector<WarpValue> words_;  ///< from the top of the stack down
};

}  // namespace warpbench::tracing
