#include "compare/traffic_changes.hpp"

#include <algorithm>
#include <cmath>

namespace warpbench {
namespace {

/// A change is large when one side has this many times the other's traffic.
constexpr double large_traffic_ratio = 1.5;
/// A change must also be this share of all the traffic of the busier side, or an epilogue could lead the explanation.
constexpr double least_traffic_share = 0.1;

double counted_traffic(const TracedKernel& traced) {
    const Counters& total = traced.heat.total();
    return static_cast<double>(total.sectors + total.wavefronts + total.local_sectors);
}

bool differs_largely(double a, double b) {
    return a != b && std::max(a, b) >= large_traffic_ratio * std::min(a, b);
}

Change traffic_change(std::string message, bool has_grown, double weight) {
    return {{.id = FindingId::traffic,
             .severity = has_grown ? Severity::warning : Severity::note,
             .message = std::move(message),
             .weight = weight,
             .is_traced = true}};
}

std::optional<Change> change_of_totals(const KernelPair& pair, const ComparedTraffic& kind) {
    const auto a = traffic_of(*pair.traced_a, kind).total;
    const auto b = traffic_of(*pair.traced_b, kind).total;
    if (!a || !b || !differs_largely(static_cast<double>(*a), static_cast<double>(*b))) return std::nullopt;
    // If only one side uses shared memory, it has a different method, and its traffic there is not waste.
    if (kind.finding == FindingId::bank_conflicts && std::min(*a, *b) == 0) return std::nullopt;
    const double share = share_of(static_cast<double>(std::max(*a, *b) - std::min(*a, *b)),
                                  std::max(counted_traffic(*pair.traced_a), counted_traffic(*pair.traced_b)));
    if (share < least_traffic_share) return std::nullopt;
    std::string message = fmt::format("the traced {} go from {} to {}", kind.noun, format_count(*a), format_count(*b));
    if (*a != 0 && *b > *a) message += fmt::format(", {} as many", traffic_ratio_text(share_of(*b, *a)));
    if (*b != 0 && *a > *b) message += fmt::format(", {} fewer", traffic_ratio_text(share_of(*a, *b)));
    if (pair.traced_a->trace.is_scaled() || pair.traced_b->trace.is_scaled())
        message += ", scaled up from sampled blocks";
    return traffic_change(std::move(message), *b > *a, share);
}

std::optional<Change> change_of_waste(const KernelPair& pair, const ComparedTraffic& kind) {
    const auto a = traffic_of(*pair.traced_a, kind).waste;
    const auto b = traffic_of(*pair.traced_b, kind).waste;
    if (!a || !b || !differs_largely(*a, *b)) return std::nullopt;
    // The ratio comes from one guessed launch, so it needs the support of a finding, which holds for every guess.
    const TracedKernel& worse = *b > *a ? *pair.traced_b : *pair.traced_a;
    if (std::ranges::count(worse.findings, kind.finding, &Finding::id) == 0) return std::nullopt;
    return traffic_change(fmt::format("the traced {} go from {:.3g} to {:.3g} times their ideal", kind.noun, *a, *b),
                          *b > *a, std::abs(*b - *a));
}

}  // namespace

TracedTraffic traffic_of(const TracedKernel& traced, const ComparedTraffic& kind) {
    const Counters& total = traced.heat.total();
    if (traced.trace.was_cut_short || !total.knows(kind.used)) return {};
    TracedTraffic traffic{.is_known = true, .is_absent = total.*kind.used == 0};
    const auto ideal = kind.ideal != nullptr ? total.known(kind.ideal) : std::nullopt;
    if (ideal && *ideal != 0) traffic.waste = share_of(total.*kind.used, *ideal);
    if (!traced.has_stated_size()) return traffic;
    traffic.total = total.*kind.used;
    traffic.ideal = ideal;
    return traffic;
}

std::string traffic_ratio_text(double ratio) {
    return ratio < 100 ? fmt::format("{:.3g} times", ratio) : fmt::format("{:.0f} times", ratio);
}

bool has_comparable_totals(const KernelPair& pair) {
    if (!pair.traced_a || !pair.traced_b) return false;
    return pair.traced_a->has_stated_size() && pair.traced_b->has_stated_size() &&
           pair.traced_a->trace.launch.launch.arguments == pair.traced_b->trace.launch.launch.arguments;
}

bool is_traced_on_one_side(const Finding& finding, Side side, const KernelPair& pair) {
    // Waste is not looked for in an unoptimised build, so it is not really missing there.
    if (!finding.is_hazard() && !pair.of(other_than(side)).build.options.unoptimised_by.empty()) return false;
    return is_on_one_side(finding, side, pair, pair.trace_of(side)->findings,
                          pair.trace_of(other_than(side))->findings);
}

bool is_on_one_side(const Finding& finding, Side side, const KernelPair& pair, std::span<const Finding> here,
                    std::span<const Finding> there) {
    // An edit may move a finding to another line, so it is new only if this side has more of its kind.
    if (std::ranges::count(here, finding.id, &Finding::id) <= std::ranges::count(there, finding.id, &Finding::id))
        return false;
    return std::ranges::none_of(there, [&](const Finding& other) {
        const Place& in_a = side == Side::a ? finding.place : other.place;
        const Place& in_b = side == Side::a ? other.place : finding.place;
        return other.id == finding.id && pair.sides().in_b(pair.a->line_of(in_a)) == pair.b->line_of(in_b);
    });
}

const ComparedTraffic* traffic_kind_of(const Change& change) {
    // The changes of traffic share one id, and only their message names the kind.
    const auto* found = std::ranges::find_if(compared_traffic, [&change](const ComparedTraffic& kind) {
        return change.id == FindingId::traffic ? contains(change.message, kind.noun) : change.id == kind.finding;
    });
    return found != compared_traffic.end() ? found : nullptr;
}

std::vector<Change> traced_changes(const KernelPair& pair) {
    std::vector<Change> changes;
    if (!pair.traced_a || !pair.traced_b) return changes;
    const bool compares_totals = has_comparable_totals(pair);
    for (const ComparedTraffic& kind : compared_traffic) {
        if (auto change = compares_totals ? change_of_totals(pair, kind) : change_of_waste(pair, kind))
            changes.push_back(std::move(*change));
    }
    std::ranges::stable_sort(changes, std::greater{}, &Change::weight);
    for (const Side side : {Side::b, Side::a}) {
        for (const Finding& finding : pair.trace_of(side)->findings) {
            if (is_traced_on_one_side(finding, side, pair))
                changes.push_back(one_sided_change(finding, side == Side::a ? Trend::vanished : Trend::appeared));
        }
    }
    return changes;
}

}  // namespace warpbench
