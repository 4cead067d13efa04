#include "compare/measured_changes.hpp"

#include "compare/traffic_changes.hpp"
#include "measure/profiling.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// One side's profile, laid over its code.
struct ProfiledSide {
    ProfiledSide(const KernelPair& pair, const Comparison& comparison, Side side)
        : profiled(std::make_shared<const Inspection>(comparison.of(side).inspection),
                   side == Side::a ? pair.profile_a : pair.profile_b, pair.of(side).kernel) {
        // The trace's findings are passed in so that a measured finding gets the advice of the matching traced one.
        const TracedKernel* traced = pair.trace_of(side);
        findings =
            profiled.with_measured(profiled.kernel, traced != nullptr ? traced->findings : std::vector<Finding>{});
        std::erase_if(findings, [](const Finding& finding) { return !finding.is_measured(); });
    }

    std::optional<double> share_touched(FindingId id, const std::vector<Evidence>& evidence) const {
        return profiled.sample_share_of({.id = id, .evidence = evidence});
    }
    double duration() const { return profiled.profile->summary.duration_us.value_or(1); }

    ProfiledKernel profiled;
    std::vector<Finding> findings;
};

void add_one_sided(KernelPair& pair, Side side, const ProfiledSide& own, const ProfiledSide& other) {
    for (const Finding& finding : own.findings) {
        if (!is_on_one_side(finding, side, pair, own.findings, other.findings)) continue;
        Change change = one_sided_change(finding, side == Side::a ? Trend::vanished : Trend::appeared);
        change.message = fmt::format("only in the profile of {}: {}", side == Side::a ? 'A' : 'B', finding.message);
        pair.changes.push_back(std::move(change));
    }
}

/// The groups in which a pair with profiles lists its changes, from the first to the last.
enum class MeasuredRank : std::uint8_t { overriding, sampled, without_share, negligible, detail };

MeasuredRank measured_rank(const Change& change) {
    if (change.id == FindingId::debug_build || change.is_hazard()) return MeasuredRank::overriding;
    if (change.id >= FindingId::registers) return MeasuredRank::detail;
    if (!change.sample_share) return MeasuredRank::without_share;
    return *change.sample_share >= notable_share ? MeasuredRank::sampled : MeasuredRank::negligible;
}

}  // namespace

void add_measured_changes(KernelPair& pair, const Comparison& comparison) {
    if (!pair.profile_a || !pair.profile_b) return;
    const ProfiledSide a(pair, comparison, Side::a);
    const ProfiledSide b(pair, comparison, Side::b);
    add_one_sided(pair, Side::b, b, a);
    add_one_sided(pair, Side::a, a, b);

    // The same share of the samples is more time on the slower side, so each share is weighed by its side's duration.
    const auto time_touched = [&](const Change& change) {
        return std::pair(a.share_touched(change.id, change.evidence_a).value_or(0) * a.duration(),
                         b.share_touched(change.id, change.evidence).value_or(0) * b.duration());
    };
    for (Change& change : pair.changes) {
        // A loop's evidence is only its closing branch, whose samples say nothing about the loop.
        if (change.id >= FindingId::registers || !change.evidence_is_worth_quoting()) continue;
        const auto [in_a, in_b] = time_touched(change);
        const bool is_of_a = in_a > in_b || change.evidence.empty();
        change.sample_share =
            is_of_a ? a.share_touched(change.id, change.evidence_a) : b.share_touched(change.id, change.evidence);
        if (change.sample_share) change.weight = std::max(in_a, in_b);
    }
    std::ranges::stable_sort(pair.changes, {}, [](const Change& change) {
        const MeasuredRank rank = measured_rank(change);
        const bool is_sampled = rank == MeasuredRank::sampled;
        return std::tuple(rank, is_sampled ? -change.weight : 0.0, is_sampled && !change.is_measured());
    });
}

const Change* twin_of(const Change& change, const KernelPair& pair) {
    if (!change.is_traced && !change.is_measured()) return nullptr;
    const auto found = std::ranges::find_if(pair.changes, [&change](const Change& other) {
        const bool is_of_the_other_kind = change.is_traced ? other.is_measured() : other.is_traced;
        return is_of_the_other_kind && other.id == change.id && other.trend == change.trend &&
               other.place == change.place;
    });
    return found != pair.changes.end() ? &*found : nullptr;
}

}  // namespace warpbench
