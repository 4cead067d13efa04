#pragma once

#include "compare/comparison.hpp"

namespace warpbench {

/// What a build makes of one effect.
struct Outcome {
    Figure value{};  ///< unset if it could not be built, or has no such kernel
    std::int64_t slack = 0;
    bool is_like_b = false;

    bool is_like(const Outcome& other) const {
        return value && other.value && std::abs(*value - *other.value) <= slack;
    }
};

/// A difference between the sides of a pair, as a number that a third build can be held against.
struct Effect {
    std::string name;  ///< a figure's JSON name, or a change's id
    Figure Resources::* figure = nullptr;
    FindingId id{};
    Trend trend = Trend::changed;
    std::int64_t in_a = 0;
    std::int64_t in_b = 0;

    Outcome outcome(Figure value) const;
};

/// Lists the figures and main changes to explain. Code sizes are left out, since nearly any change of toolkit moves
/// them. Where several factors change the code and nothing else, the verdict is the effect.
std::vector<Effect> effects_of(const KernelPair& pair, std::size_t factors);

/// Returns each effect's outcome in an intermediate build. `has_b_source` says whether that was made from B's source.
std::vector<Outcome> outcomes_of(const KernelPair& pair, std::span<const Effect> effects, const Inspection& built,
                                 const CubinIndex& cubin, PtxIndex& ptx, bool has_b_source);

}  // namespace warpbench
