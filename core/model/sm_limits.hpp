#pragma once

#include "model/target.hpp"

#include <cstdint>
#include <vector>

namespace warpbench {

constexpr int warp_size = 32;
constexpr int max_block_threads = 1024;
constexpr int max_thread_registers = 255;
constexpr int sm_registers = 65536;
/// The shared memory that any block may have. More must be dynamic shared memory, and the program must opt in to it.
constexpr std::int64_t default_block_shared_bytes = std::int64_t{48} * 1024;

/// What one SM of a target holds, and the units in which it hands that out.
struct SmLimits {
    int warps = 0;
    int blocks = 0;
    std::int64_t shared_bytes = 0;
    std::int64_t block_shared_bytes = 0;     ///< the most that one block can ask for
    std::int64_t reserved_shared_bytes = 0;  ///< what the system adds to each block
    std::int64_t shared_unit = 0;
    int block_registers = 0;  ///< the most that one block can have
    int partitions = 0;       ///< each has an equal share of the registers, and whole warps
    int barriers = 0;         ///< 0 where they never limit the blocks
};

/// Fails for a target whose limits are not known, because using those of a similar target would be a guess.
Result<SmLimits> sm_limits(Target target);
std::vector<Target> targets_with_known_limits();

}  // namespace warpbench
