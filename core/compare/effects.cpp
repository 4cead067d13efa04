#include "compare/effects.hpp"

#include "compare/pair_traces.hpp"
#include "compare/traffic_changes.hpp"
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
    // Occupancy and spills can change in either direction, so their value is a figure and not just yes or no.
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

Figure traced_value(const Effect& effect, const TracedKernel* traced) {
    if (traced == nullptr) return std::nullopt;
    if (effect.used == nullptr) return std::ranges::count(traced->findings, effect.id, &Finding::id);
    const Counters& total = traced->heat.total();
    if (effect.ideal == nullptr) {
        if (traced->trace.was_cut_short || !total.knows(effect.used)) return std::nullopt;
        return static_cast<std::int64_t>(total.*effect.used);
    }
    return std::lround(1000 * std::max(1.0, share_of(total.*effect.used, total.*effect.ideal)));
}

/// An intermediate build is traced with B's launch, which says something about A only if A has the same one.
bool has_one_traced_launch(const KernelPair& pair) {
    if (!pair.traced_a || !pair.traced_b) return false;
    const Launch& a = pair.traced_a->trace.launch.launch;
    const Launch& b = pair.traced_b->trace.launch.launch;
    return a.grid == b.grid && a.block == b.block && a.arguments == b.arguments;
}

Effect traced_effect(const KernelPair& pair, const Change& change) {
    Effect effect{.name = std::string(to_string(change.id)), .id = change.id, .is_traced = true};
    const ComparedTraffic* kind = traffic_kind_of(change);
    if (kind == nullptr) return effect;
    if (change.id == FindingId::traffic && has_comparable_totals(pair)) {
        effect.used = kind->used;
    } else if (kind->ideal != nullptr) {
        effect.used = kind->used;
        effect.ideal = kind->ideal;
    }
    return effect;
}

/// Finds the pair's kernel in an intermediate build. Where an edit renames it, a hunk decides which name it has.
const Function* kernel_between(const KernelPair& pair, const BuildBetween& built) {
    for (const ComparedKernel* like : {built.has_b_source ? pair.b.get() : pair.a.get(), pair.b.get()}) {
        const auto found = pair_by_name({&like->kernel, 1}, built.inspection.build->kernels).pairs;
        if (!found.empty()) return found.front().second;
    }
    return nullptr;
}

/// Maps each line of A's source to the line of a build that has that source, perhaps with some of B's hunks.
std::map<int, int> lines_between(const ComparedKernel& a, const ComparedKernel& candidate) {
    const int last = static_cast<int>(split_lines(a.text()).size());
    if (a.text() != candidate.text()) {
        return ListingDiff(DiffView::source, source_lines(a.text(), 1, last),
                           source_lines(candidate.text(), 1, std::numeric_limits<int>::max()))
            .line_partners();
    }
    std::map<int, int> lines;
    for (int line = 1; line <= last; ++line) lines[line] = line;
    return lines;
}

}  // namespace

Outcome Effect::outcome(Figure value) const {
    // Almost anything moves the counts of instructions and of traffic a little, so there it is enough to come close.
    const bool is_count = figure == &Resources::instructions || used != nullptr;
    const std::int64_t slack = is_count ? std::abs(in_b - in_a) / 5 : 0;
    return {value, slack, value && std::abs(*value - in_b) <= slack};
}

std::vector<Effect> effects_of(const KernelPair& pair, bool several_suspects) {
    std::vector<Effect> effects;
    const auto add = [&](Effect effect) {
        Figure a;
        Figure b;
        if (effect.is_traced) {
            a = traced_value(effect, pair.trace_of(Side::a));
            b = traced_value(effect, pair.trace_of(Side::b));
        } else {
            a = effect_value(effect, *pair.a, {});
            b = effect_value(effect, *pair.b, pair.changes);
        }
        if (!a || !b || a == b || std::ranges::count(effects, effect.name, &Effect::name) > 0) return;
        effect.in_a = *a;
        effect.in_b = *b;
        effects.push_back(std::move(effect));
    };
    for (const auto figure : explained_figures) add({std::string(column_of(figure).key), figure});
    for (const Change& change : pair.changes) {
        if (change.id < FindingId::registers && !change.is_traced && !change.is_measured())
            add({std::string(to_string(change.id)), nullptr, change.id, change.trend});
    }
    if (effects.empty() && several_suspects && pair.code.kind == VerdictKind::different)
        effects.push_back({.name = std::string(verdict_effect), .in_b = 1});
    for (const Change& change : pair.changes) {
        if (change.is_traced && has_one_traced_launch(pair)) add(traced_effect(pair, change));
    }
    return effects;
}

std::vector<Outcome> outcomes_of(const KernelPair& pair, std::span<const Effect> effects, const BuildBetween& built,
                                 const std::stop_token& stop) {
    std::vector<Outcome> outcomes(effects.size());
    const Function* kernel = kernel_between(pair, built);
    if (kernel == nullptr) return outcomes;

    const ComparedKernel& like = built.has_b_source ? *pair.b : *pair.a;
    std::optional<BlockShape> shape;
    if (like.occupancy && !pair.block_is_assumed)
        shape = BlockShape{like.occupancy->usage.threads, like.occupancy->usage.dynamic_shared_bytes};
    const ComparedKernel candidate = compared_kernel_of(
        built.inspection, built.cubin, *kernel, shape, built.ptx.image_of(kernel->name, built.cubin), PtxUse::followed);
    const std::map<int, int> lines = built.has_b_source ? *pair.a_to_b : lines_between(*pair.a, candidate);
    const auto changes = main_changes({*pair.a, candidate, lines});

    std::shared_ptr<const TracedKernel> traced;
    if (std::ranges::any_of(effects, &Effect::is_traced)) {
        const LaunchToTrace& launch = pair.traced_b->trace.launch;
        const TraceEffort effort = launch.name.empty() ? glancing_effort : usual_effort;
        traced = trace_with_launch(built.inspection, *kernel, launch, effort, stop);
    }
    std::ranges::transform(effects, outcomes.begin(), [&](const Effect& effect) {
        if (effect.is_traced) return effect.outcome(traced_value(effect, traced.get()));
        if (effect.name == verdict_effect) return effect.outcome(verdict_value(pair, candidate));
        return effect.outcome(effect_value(effect, candidate, changes));
    });
    return outcomes;
}

}  // namespace warpbench
