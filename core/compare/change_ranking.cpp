#include "compare/change_ranking.hpp"

#include "compare/leading_change.hpp"
#include "inspect/traced_kernel.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Tells how often a warp runs the instructions of one side.
class SideRuns {
public:
    SideRuns(const ComparedKernel& side, const TracedKernel* traced) : traced_(traced) {
        if (side.sass == nullptr) return;
        const ControlFlow& flow = side.code().outline.flow;
        for (const Loop& loop : flow.loops()) most_ = std::max(most_, of(side.evidence(flow.closing_branch(loop))));
    }

    double of(const Evidence& item) const {
        return traced_ != nullptr ? traced_->runs().of(item) : runs_at_depth(item.loop_depth);
    }
    /// The trips of the busiest loop.
    double most() const { return most_; }

private:
    const TracedKernel* traced_;
    double most_ = 1;
};

bool touches_whole_kernel(FindingId id) {
    using enum FindingId;
    constexpr std::array ids{occupancy, traffic, code_size, launch_bounds, compiler_notice, kernel_name};
    return std::ranges::count(ids, id) > 0;
}

double weight_of(const Change& change, const SideRuns& a, const SideRuns& b) {
    // Changes that only add detail get negative weights, so that they come last, in the order of their ids.
    if (change.id >= FindingId::registers) return -static_cast<double>(change.id);
    double runs = touches_whole_kernel(change.id) ? std::max(a.most(), b.most()) : 1;
    for (const Evidence& item : change.evidence_a) runs = std::max(runs, a.of(item));
    for (const Evidence& item : change.evidence) runs = std::max(runs, b.of(item));
    const bool is_slight = change.one_sided && change.one_sided->severity == Severity::note;
    // A warning is a problem of B's, and users more often ask what has got worse than what was wrong in A.
    const double warning_factor = change.severity == Severity::warning ? 1.5 : 1;
    return cost_of(change.id) * runs * warning_factor * (is_slight ? 0.25 : 1);
}

/// Returns the ratio of actual to ideal traffic at a traced change's worst access, or 1 for any other change.
double waste_of(const Change& change, const KernelPair& pair) {
    if (!change.is_traced || !change.one_sided) return 1;
    const TracedRuns runs = pair.trace_of(change.trend == Trend::vanished ? Side::a : Side::b)->runs();
    double most = 1;
    for (const Evidence& item : change.one_sided->evidence) most = std::max(most, runs.waste_at(item));
    return most;
}

bool brings_about(const Change& cause, const Change& effect, const KernelPair& pair) {
    // Curing waste often takes narrower accesses, so where the two point opposite ways, the waste is the cause.
    const bool are_contrary = side_slowed_by(cause, pair) != side_slowed_by(effect, pair);
    if (are_contrary && cause.id == FindingId::access_width && effect.is_traced) return false;
    if (are_contrary && effect.id == FindingId::access_width && cause.is_traced && cause.one_sided) return true;
    if (cause.id == FindingId::access_width && cause.one_sided && cause.one_sided->severity == Severity::note)
        return false;
    return follows_from(effect.id, cause.id);
}

}  // namespace

void rank_changes(KernelPair& pair) {
    // Counts are of use only if both sides have them, and for the same work.
    const bool uses_traces = has_comparable_totals(pair);
    const SideRuns a(*pair.a, uses_traces ? pair.traced_a.get() : nullptr);
    const SideRuns b(*pair.b, uses_traces ? pair.traced_b.get() : nullptr);
    for (Change& change : pair.changes) change.weight = weight_of(change, a, b) * waste_of(change, pair);
    std::ranges::stable_sort(pair.changes, std::greater{}, &Change::weight);
    std::map<FindingId, Change*> heaviest;
    for (Change& change : pair.changes) heaviest.try_emplace(change.id, &change);
    // Each cause is made slightly heavier than its effect. A cause may itself be an effect, so that is repeated once
    // for each link of the longest possible chain.
    constexpr int longest_chain = 4;
    for (int step = 0; step < longest_chain; ++step) {
        for (const auto& [cause_id, cause] : heaviest) {
            for (const auto& [effect_id, effect] : heaviest) {
                if (brings_about(*cause, *effect, pair)) cause->weight = std::max(cause->weight, 1.01 * effect->weight);
            }
        }
    }
    std::ranges::stable_sort(pair.changes, std::greater{}, [](const Change& change) {
        return std::tuple(change.id == FindingId::debug_build, change.is_hazard(), change.weight);
    });
}

}  // namespace warpbench
