#include "experiment/effects.hpp"

#include "diff/pairing.hpp"
#include "model/figures.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

constexpr std::array explained_figures{&Resources::registers,           &Resources::spill_store_bytes,
                                       &Resources::spill_load_bytes,    &Resources::stack_bytes,
                                       &Resources::static_shared_bytes, &Resources::barriers,
                                       &Resources::instructions};

constexpr std::string_view verdict_effect = "code_verdict";

/// 1 if it is equivalent to B, 0 if to A, and otherwise 2.
int verdict_value(const KernelPair& pair, const Side& trial) {
    if (code_verdict(*pair.b, trial).kind < VerdictKind::different) return 1;
    return code_verdict(*pair.a, trial).kind < VerdictKind::different ? 0 : 2;
}

/// `changes` are those of `side` against A.
Figure value_of(const Effect& effect, const Side& side, std::span<const Change> changes) {
    if (effect.figure != nullptr) return side.kernel.resources.*effect.figure;
    // These two can change in either direction, so it is their figures that must agree.
    if (effect.trend == Trend::changed && effect.id == FindingId::occupancy)
        return side.occupancy ? Figure(std::lround(1000 * side.occupancy->fraction())) : std::nullopt;
    if (effect.trend == Trend::changed && effect.id == FindingId::spills)
        return side.with_callees(&Resources::spill_store_bytes) << 32U |
               side.with_callees(&Resources::spill_load_bytes);
    return std::ranges::any_of(
               changes,
               [&effect](const Change& change) { return change.id == effect.id && change.trend == effect.trend; })
               ? 1
               : 0;
}

}  // namespace

Outcome Effect::outcome(Figure value) const {
    // Almost anything moves the count of instructions a little, so there it is enough to come close.
    const std::int64_t slack = figure == &Resources::instructions ? std::abs(in_b - in_a) / 5 : 0;
    return {value, slack, value && std::abs(*value - in_b) <= slack};
}

std::vector<Effect> effects_of(const KernelPair& pair, std::size_t factors) {
    std::vector<Effect> effects;
    const auto add = [&](Effect effect) {
        const Figure a = value_of(effect, *pair.a, {});
        const Figure b = value_of(effect, *pair.b, pair.changes);
        if (!a || !b || a == b || std::ranges::count(effects, effect.name, &Effect::name) > 0) return;
        std::tie(effect.in_a, effect.in_b) = std::pair(*a, *b);
        effects.push_back(std::move(effect));
    };
    for (const auto figure : explained_figures) add({std::string(column_of(figure).key), figure});
    for (const Change& change : pair.changes) {
        if (change.id < FindingId::registers)
            add({std::string(to_string(change.id)), nullptr, change.id, change.trend});
    }
    if (effects.empty() && factors > 1 && pair.code.kind == VerdictKind::different)
        effects.push_back({.name = std::string(verdict_effect), .in_b = 1});
    return effects;
}

std::vector<Outcome> outcomes_of(const KernelPair& pair, std::span<const Effect> effects, const Inspection& trial,
                                 const CubinIndex& cubin, bool has_b_source) {
    std::vector<Outcome> outcomes(effects.size());
    const Side& like = has_b_source ? *pair.b : *pair.a;
    const auto found = pair_by_name({&like.kernel, 1}, trial.build->kernels).pairs;
    if (found.empty()) return outcomes;
    const Function& kernel = *found.front().second;

    const auto& blocks = like.occupancy;
    const Side side = side_of(trial, cubin, kernel,
                              blocks && !pair.block_is_assumed
                                  ? std::optional(BlockShape{blocks->usage.threads, blocks->usage.dynamic_shared_bytes})
                                  : std::nullopt);
    std::map<int, int> same_lines;
    for (int line = 1, last = has_b_source ? 0 : static_cast<int>(split_lines(like.text()).size()); line <= last;
         ++line)
        same_lines[line] = line;
    const auto changes = main_changes({*pair.a, side, has_b_source ? *pair.a_to_b : same_lines});

    std::ranges::transform(effects, outcomes.begin(), [&](const Effect& effect) {
        return effect.outcome(effect.name == verdict_effect ? verdict_value(pair, side)
                                                            : value_of(effect, side, changes));
    });
    return outcomes;
}

}  // namespace warpbench
