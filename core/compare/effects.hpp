#pragma once

#include "compare/comparison.hpp"
#include "model/profile.hpp"

namespace warpbench {

/// The value that one effect has in one build.
struct Outcome {
    Figure value{};          ///< unset if it could not be built, or has no such kernel
    std::int64_t slack = 0;  ///< how far another value may be from this one and still count as the same
    bool is_like_b = false;

    bool is_like(const Outcome& other) const {
        return value && other.value && std::abs(*value - *other.value) <= slack;
    }
};

/// A difference between the sides of a pair, as a number that can be read from an intermediate build too.
struct Effect {
    std::string name;  ///< a figure's JSON name, or a change's id
    Figure Resources::* figure = nullptr;
    FindingId id{};
    Trend trend = Trend::changed;
    std::int64_t in_a = 0;
    std::int64_t in_b = 0;
    bool is_traced = false;
    /// A traced effect is the total of `used`, or its ratio to `ideal` if that is set too. With neither, it is the
    /// number of findings with its id.
    std::uint64_t Counters::* used = nullptr;
    std::uint64_t Counters::* ideal = nullptr;

    Outcome outcome(Figure value) const;
};

/// Lists the figures and main changes to explain. Code sizes are left out, since nearly any change of toolkit moves
/// them. If the code differs and nothing else does, the verdict itself is the effect, but only if there are
/// `several_suspects` (factors or hunks) to choose among.
std::vector<Effect> effects_of(const KernelPair& pair, bool several_suspects);

/// An intermediate build, with the indices that each of its pairs needs.
struct BuildBetween {
    const Inspection& inspection;
    const CubinIndex& cubin;
    PtxIndex& ptx;
    bool has_b_source = false;  ///< Otherwise it has A's, perhaps with some of B's hunks.
};

std::vector<Outcome> outcomes_of(const KernelPair& pair, std::span<const Effect> effects, const BuildBetween& built,
                                 const std::stop_token& stop);

}  // namespace warpbench
