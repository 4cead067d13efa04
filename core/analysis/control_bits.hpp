#pragma once

#include "analysis/sass_code.hpp"

namespace warpbench {

constexpr int scoreboard_count = 6;

/// The compiler's scheduling of one instruction. Its barriers are scoreboards, and not those of __syncthreads.
struct ControlBits {
    int stall = 0;                       ///< the least cycles before the warp's next instruction
    bool yield = false;                  ///< another warp should go next
    std::optional<int> write_barrier{};  ///< set until the result has arrived
    std::optional<int> read_barrier{};   ///< set until the sources have been read
    unsigned wait_mask = 0;              ///< the barriers that must be clear first
    unsigned reuse = 0;                  ///< one bit for each source that is kept in the reuse cache

    bool waits_for(int barrier) const { return (wait_mask >> barrier & 1U) != 0; }
    bool sets(int barrier) const { return write_barrier == barrier || read_barrier == barrier; }
};

ControlBits control_bits(const ListingRow& row);

/// Returns the instructions that set a barrier since it was last waited for, on any path to `instruction`. The nearest
/// one before `instruction` comes first.
std::vector<std::size_t> awaited_instructions(const SassCode& code, std::size_t instruction, int barrier);

}  // namespace warpbench
