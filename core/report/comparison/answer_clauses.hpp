#pragma once

#include "compare/comparison.hpp"

/// The parts from which a pair's answer is put together.
namespace warpbench {

/// What the times, or else the profiles, say about the speed of the sides.
struct SpeedStatement {
    std::string clause{};          ///< "B is 13 times faster". It is empty if nothing was measured.
    std::optional<Side> slower{};  ///< It is unset unless one side is shown to be slower.
};
SpeedStatement speed_statement(const KernelPair& pair);

/// "moves 6.6 times fewer sectors", said of B. It is empty unless the totals of traffic confirm the change.
std::string traffic_clause(const Change& change, const KernelPair& pair);

/// A reason that stands by itself must also say that the other side lacks it.
enum class ReasonPlace : std::uint8_t { by_itself, after_a_clause };

/// "on line 24, A's neighbouring threads read x 8,192 bytes apart (32 sectors where 4 would do)".
std::string reason_clause(const Change& change, const KernelPair& pair, ReasonPlace place);

/// "to fix A, pad the rows of tile by 1 element". It is empty if the change has no advice.
std::string fix_clause(const Change& change, const KernelPair& pair);

}  // namespace warpbench
