#pragma once

#include "trace/launch_memory.hpp"
#include "trace/step.hpp"

#include <span>

namespace warpbench::tracing {

/// The lanes that reach an instruction, by what its guard says.
struct GuardedLanes {
    LaneMask on = 0;      ///< These lanes are sure to run it.
    LaneMask unsure = 0;  ///< The guard of these lanes is unknown.
};

/// The registers of one warp, and the steps that only change those.
class WarpValues {
public:
    WarpValues(std::size_t register_count, std::span<const WarpValue> constants)
        : registers_(register_count), constants_(constants) {}

    /// The lanes that have not exited.
    LaneMask alive = 0;

    const WarpValue& operator[](Slot slot) const {
        return slot.kind == Slot::Kind::constant ? constants_[slot.index] : registers_[slot.index];
    }
    WarpValue read(const Source& source) const;
    /// The whole warp shares a uniform register, so a write by any lane changes it for all.
    void write(Slot slot, const WarpValue& value, GuardedLanes lanes);
    void forget(Slot slot, LaneMask lanes) { write(slot, {}, {lanes}); }

    GuardedLanes guard(const Step& step, LaneMask lanes) const;
    /// `outputs` is scratch space for the results, which all warps can share.
    void compute(const Step& step, GuardedLanes lanes, Outputs& outputs);
    void exchange(const Step& step, GuardedLanes lanes, Outputs& outputs);
    void load_constant(const Step& step, GuardedLanes lanes, const LaunchMemory& memory);

private:
    void add_fingerprints(const Step& step, LaneMask known, std::size_t count, Outputs& outputs) const;

    std::vector<WarpValue> registers_;
    std::span<const WarpValue> constants_;
};

/// Widens a loaded byte or half word to a register.
Word extended(Word loaded, const AccessForm& form);

}  // namespace warpbench::tracing
