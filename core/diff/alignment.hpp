#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace warpbench {

/// Describes one line at several levels of detail. Two lines are alike at a level if they have the same number there.
struct AlignmentKeys {
    std::uint32_t text = 0;
    std::uint32_t shape = 0;  ///< the text without register numbers
    std::uint32_t mnemonic = 0;
    std::uint32_t opcode = 0;
    std::uint32_t context = 0;  ///< its source line, and the shapes of the lines that produce its operands
    std::uint32_t lineage = 0;  ///< the whole chain of lines that it depends on, which tells accumulators apart
};

/// Returns pairs of indices into `a` and `b`, rising in both, whose lines have at least their opcode in common.
///
/// A plain diff knows only equal and unequal. In unrolled code, where a hundred lines have one shape and every register
/// is renamed, it anchors on chance matches. So this maximises a graded score.
std::vector<std::pair<std::size_t, std::size_t>> align(std::span<const AlignmentKeys> a,
                                                       std::span<const AlignmentKeys> b);

}  // namespace warpbench
