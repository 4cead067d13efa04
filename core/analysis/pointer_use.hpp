#pragma once

#include "analysis/ptx_code.hpp"

namespace warpbench {

/// What a kernel does with the memory behind a pointer that it is given.
struct PointerUse {
    bool loads = false;
    bool stores = false;
    bool atomics = false;
};

/// A parameter's number, and an offset in it.
using ParameterPlace = std::pair<std::size_t, std::uint64_t>;

/// Follows each 64-bit parameter through the registers, whatever the order of the instructions. A pointer that goes
/// where it cannot be followed, as into a call, counts as loaded and stored.
std::map<ParameterPlace, PointerUse> pointer_uses(const PtxCode& code);

}  // namespace warpbench
