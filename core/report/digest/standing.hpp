#pragma once

#include "report/digest/digest.hpp"

namespace warpbench {

/// Sets a digest's standing and weight. The first of these that differs decides: hazards, spills, stack, occupancy,
/// warnings, registers, shared memory, and a tenth or more of the instructions, unless unrolling may explain that.
void judge_standing(PairDigest& digest, const KernelPair& pair);

}  // namespace warpbench
