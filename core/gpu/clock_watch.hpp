#pragma once

#include "gpu/device.hpp"

namespace warpbench {

/// Reads a GPU's SM clock, and the reasons for any throttling, from NVML. It never changes a setting. If NVML is
/// missing, `note` does nothing.
class ClockWatch {
public:
    explicit ClockWatch(const Device& device);

    /// Adds the present clock, and the present reasons for a slowdown, to `clocks`.
    void note(Clocks& clocks) const;

private:
    void* gpu_ = nullptr;
    int (*get_clock_)(void* gpu, int clock, unsigned* mhz) = nullptr;
    int (*get_reasons_)(void* gpu, unsigned long long* reasons) = nullptr;
};

}  // namespace warpbench
