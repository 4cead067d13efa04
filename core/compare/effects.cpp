#include "compare/effects.hpp"

#include "model/figures.hpp"
#include "parse/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace warpbench {
namespace {

constexpr std::array explained_figures{&Resources::registers,           &Resources::spill_store_bytes,
                                       &Resources::spill_load_bytes,    &Resources::stack_bytes,
                                       &Resources::static_shared_bytes, &Resources::barriers,
                                       &Resources::instructions};

constexpr std::string_view verdict_effect = "code_verdict";

/// Turns the verdict into a number: 1 if the kernel's code is equivalent to B's, 0 if to A's, and otherwise 2.
int verdict_value(const KernelPair& pair, const ComparedKernel& built) {
    if (code_verdict(*pair.b, built).kind < VerdictKind::different) return 1;
    return code_verdict(*pair.a, built).kind < VerdictKind::different ? 0 : 2;
}

/// Returns the number that stands for an effect in one kernel. `changes` are those of `candidate` against A.
Figure effect_value(const Effect& effect, const ComparedKernel& candidate, std::span<const Change> changes) {
    if (effect.figure != nullptr) return candidate.kernel.resources.*effect.figure;
    // These two can change in either direction, so it is their figures that must agree.
    if (effect.trend == Trend::changed && effect.id == FindingId::occupancy)
        return candidate.occupancy ? Figure(std::lround(1000 * candidate.occupancy->fraction())) : std::nullopt;
    if (effect.trend == Trend::changed && effect.id == FindingId::spills) {
        // Stores and loads are packed into one number, which is the same only if both are.
        const auto stores = candidate.with_callees(&Resources::spill_store_bytes);
        const auto loads = candidate.with_callees(&Resources::spill_load_bytes);
        return stores << 32U | loads;
    }
    const auto is_this = [&effect](const Change& change) {
        return change.id == effect.id && change.trend == effect.trend;
    };
    return std::ranges::any_of(changes, is_this) ? 1 : 0;
}

/// Maps each line of a kernel's source to itself.
std::map<int, int> same_lines(const ComparedKernel& kernel) {
    std::map<int, int> lines;
    const int last = static_cast<int>(split_lines(kernel.text()).size());
    for (int line = 1; line <= last; ++line) lines[line] = line;
    return lines;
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
        const Figure a = effect_value(effect, *pair.a, {});
        const Figure b = effect_value(effect, *pair.b, pair.changes);
        if (!a || !b || a == b || std::ranges::count(effects, effect.name, &Effect::name) > 0) return;
        effect.in_a = *a;
        effect.in_b = *b;
        effects.push_back(std::move(effect));
    };
    for (const auto figure : explained_figures) add({std::string(column_of(figure).key), figure});
    for (const Change& change : pair.changes) {
        // Intermediate builds are not traced, so they cannot reproduce what a trace found.
        if (change.id < FindingId::registers && !change.is_traced)
            add({std::string(to_string(change.id)), nullptr, change.id, change.trend});
    }
    if (effects.empty() && factors > 1 && pair.code.kind == VerdictKind::different)
        effects.push_back({.name = std::string(verdict_effect), .in_b = 1});
    return effects;
}

std::vector<Outcome> outcomes_of(const KernelPair& pair, std::span<const Effect> effects, const Inspection& built,
                                 const CubinIndex& cubin, PtxIndex& ptx, bool has_b_source) {
    std::vector<Outcome> outcomes(effects.size());
    const ComparedKernel& like = has_b_source ? *pair.b : *pair.a;
    const auto found = pair_by_name({&like.kernel, 1}, built.build->kernels).pairs;
    if (found.empty()) return outcomes;
    const Function& kernel = *found.front().second;

    std::optional<BlockShape> shape;
    if (like.occupancy && !pair.block_is_assumed)
        shape = BlockShape{like.occupancy->usage.threads, like.occupancy->usage.dynamic_shared_bytes};
    const ComparedKernel candidate =
        compared_kernel_of(built, cubin, kernel, shape, ptx.image_of(kernel.name, cubin), PtxUse::followed);
    const std::map<int, int> lines_of_a = has_b_source ? std::map<int, int>() : same_lines(like);
    const auto changes = main_changes({*pair.a, candidate, has_b_source ? *pair.a_to_b : lines_of_a});

    std::ranges::transform(effects, outcomes.begin(), [&](const Effect& effect) {
        return effect.outcome(effect.name == verdict_effect ? verdict_value(pair, candidate)
                                                            : effect_value(effect, candidate, changes));
    });
    return outcomes;
}

}  // namespace warpbench
