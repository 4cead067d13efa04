#pragma once

#include "model/target.hpp"

#include <cstdint>

namespace warpbench {

/// The places in constant bank 0 that the driver fills for a launch.
struct DriverLayout {
    std::uint32_t block = 0;  ///< the three words of `blockDim`
    std::uint32_t grid = 0;   ///< the three words of `gridDim`
    std::uint32_t local_window = 0;
    std::uint32_t stack = 0;
};

constexpr DriverLayout driver_layout(Target target) {
    if (target.number >= 100) return {.block = 0x360, .grid = 0x370, .local_window = 0x2F8, .stack = 0x37C};
    if (target.number >= 70) return {.block = 0x0, .grid = 0xC, .local_window = 0x20, .stack = 0x28};
    return {.block = 0x8, .grid = 0x14, .local_window = 0x4, .stack = 0x20};
}

}  // namespace warpbench
