#pragma once

#include "model/launch.hpp"

namespace warpbench::tracing {

struct ChosenBlock {
    Dimensions place{};
    std::uint64_t weight = 1;  ///< how many blocks it stands for

    bool operator==(const ChosenBlock&) const = default;
};

Dimensions last_block(const Dimensions& grid);

/// Chooses at most `count` blocks, and at least one, to stand for all of a grid but its first and its last. Blocks at
/// the edges often do other work than those inside, so each face, edge and corner is sampled by itself if it can be.
std::vector<ChosenBlock> choose_other_blocks(const Dimensions& grid, std::uint64_t count);

}  // namespace warpbench::tracing
