#pragma once

#include "trace/warp_values.hpp"

namespace warpbench::tracing {

/// What a block has put into its shared memory, where that is known. Libraries pass counts and indices through it.
class SharedValues {
public:
    void start_block();
    /// These take the address of each lane's word, and move at most one word. `load` sets only the lanes that it knows.
    void load(const Lanes& addresses, LaneMask lanes, const AccessForm& form, WarpValue& loaded) const;
    void store(const Lanes& addresses, LaneMask lanes, const AccessForm& form, const WarpValue& value);
    void forget() { bytes_.clear(); }
    /// Forgets all values, and keeps no more until the next block. It is for when the trace may miss a store, or run
    /// the warps in another order than the GPU would.
    void distrust();

private:
    std::vector<std::optional<std::uint8_t>> bytes_;
    bool is_trusted_ = true;
};

}  // namespace warpbench::tracing
