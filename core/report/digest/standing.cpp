#include "report/digest/standing.hpp"

#include "compare/leading_change.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace warpbench {
namespace {

double rise_of(GuardedFigure figure, const PairDigest& digest) {
    const auto a = digest.a.figure(figure);
    const auto b = digest.b.figure(figure);
    return a && b ? *b - *a : 0;
}

/// Of the changes that `counts` accepts, returns how many make B the worse side, less how many make A the worse side.
template <class Counts>
double balance_of_changes(const KernelPair& pair, const Counts& counts) {
    double balance = 0;
    for (const Change& change : pair.changes) {
        const auto slowed = side_slowed_by(change, pair);
        if (slowed && counts(change)) balance += *slowed == Side::b ? 1 : -1;
    }
    return balance;
}

double rise_of_instructions(const KernelPair& pair) {
    // A loop that is unrolled further has more instructions, and runs fewer.
    if (std::ranges::count(pair.changes, FindingId::unrolling, &Change::id) > 0) return 0;
    // Nearly every new toolkit moves a few instructions in each kernel.
    constexpr double least_share = 0.1;
    constexpr double least_count = 8;
    const auto a = static_cast<double>(pair.a->with_callees(&Resources::instructions));
    const auto b = static_cast<double>(pair.b->with_callees(&Resources::instructions));
    if (a == 0 || b == 0 || std::abs(b - a) < std::max(least_share * a, least_count)) return 0;
    // Unrolling is not always recognised, so if a loop has changed, fewer instructions do not prove less work.
    if (b < a && std::ranges::count(pair.changes, FindingId::loop_mix, &Change::id) > 0) return 0;
    return (b - a) / a;
}

}  // namespace

void judge_standing(PairDigest& digest, const KernelPair& pair) {
    const auto is_warning = [&pair](const Change& change) {
        if (is_detail(change, pair) || is_only_a_suspect(change)) return false;
        if (change.one_sided) return change.one_sided->severity == Severity::warning;
        // A change that would be a warning for B is only a note when it is A that has it.
        return change.severity == Severity::warning || side_slowed_by(change, pair) == Side::a;
    };
    const std::array rises{balance_of_changes(pair, std::mem_fn(&Change::is_hazard)),
                           rise_of(GuardedFigure::spills, digest),
                           rise_of(GuardedFigure::stack, digest),
                           -rise_of(GuardedFigure::occupancy, digest),
                           balance_of_changes(pair, is_warning),
                           rise_of(GuardedFigure::registers, digest),
                           rise_of(GuardedFigure::shared, digest),
                           rise_of_instructions(pair)};
    for (std::size_t i = 0; i < rises.size(); ++i) {
        if (rises.at(i) == 0) continue;
        digest.standing = rises.at(i) > 0 ? Standing::worse : Standing::better;
        digest.weight = {static_cast<int>(rises.size() - i), std::abs(rises.at(i))};
        return;
    }
    digest.standing = pair.code.kind == VerdictKind::identical ? Standing::same : Standing::changed;
    digest.weight = {0, pair.changed_share()};
}

}  // namespace warpbench
