#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace warpbench {

/// One line of a sequence, described from the most exact to the loosest. Equal numbers mean alike at that level.
struct AlignmentKeys {
    std::uint32_t text = 0;
    std::uint32_t shape = 0;  ///< the text without register numbers
    std::uint32_t mnemonic = 0;
    std::uint32_t opcode = 0;
    std::uint32_t context = 0;  ///< what feeds it, and where it comes from: tells apart lines of one shape
    std::uint32_t lineage = 0;  ///< the same all the way back: tells apart one accumulator from the next
};

/// Returns pairs of indices into `a` and `b`, rising in both, whose lines have at least their opcode in common.
///
/// A plain diff knows only equal and unequal. In unrolled code, where a hundred lines have one shape and every register
/// is renamed, it anchors on chance matches. So this maximises a graded score.
std::vector<std::pair<std::size_t, std::size_t>> align(std::span<const AlignmentKeys> a,
                                                       std::span<const AlignmentKeys> b);

}  // namespace warpbench
