#include "report/comparison/answer_clauses.hpp"

#include "compare/leading_change.hpp"
#include "compare/measured_changes.hpp"
#include "findings/source_text.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/profile/profile_words.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Formats a ratio above 1 as "6.6 times" or "13 times".
std::string times_text(double ratio) {
    if (ratio >= 9.95) return fmt::format("{:.0f} times", ratio);
    return ratio < 1.95 ? fmt::format("{:.1f} times", ratio) : fmt::format("{:.2g} times", ratio);
}

/// `ratio` is B's time over A's.
SpeedStatement unequal_speed(double ratio) {
    const double factor = std::max(ratio, 1 / ratio);
    const double percent = 100 * (factor - 1);
    const std::string by = factor < 1.5 ? fmt::format("{:.{}f}%", percent, percent < 10 ? 1 : 0) : times_text(factor);
    return {fmt::format("B is {} {}", by, ratio < 1 ? "faster" : "slower"), ratio < 1 ? Side::a : Side::b};
}

SpeedStatement timed_speed(const Timing& timing) {
    const Timing::Round& round = timing.rounds.front();
    const SpeedVerdict verdict = timing.verdict(round);
    SpeedStatement speed{"the times do not show which side is faster"};
    if (verdict == SpeedVerdict::equivalent) {
        speed.clause = "A and B take the same time";
    } else if (verdict != SpeedVerdict::inconclusive && round.speed) {
        speed = unequal_speed(round.speed->median);
    }
    if (timing.verdict(timing.rounds.back()) != verdict)
        speed.clause += fmt::format(" with a {} L2", to_string(round.sides.front().cache));
    if (speed.slower && timing.is_unchecked()) speed.clause += " (outputs unchecked)";
    return speed;
}

bool profiles_are_of_the_same_work(const KernelPair& pair) {
    return pair.profile_a && pair.profile_a->parameters == pair.profile_b->parameters &&
           pair.profile_a->gpu.name == pair.profile_b->gpu.name;
}

/// The totals of one kind of traffic on both sides: measured, or else traced, or else as multiples of their ideals.
struct TrafficTotals {
    double a = 0;
    double b = 0;
    bool is_waste = false;
};

std::optional<TrafficTotals> traffic_totals(const KernelPair& pair, const ComparedTraffic& kind) {
    if (profiles_are_of_the_same_work(pair)) {
        return TrafficTotals{static_cast<double>(pair.profile_a->total().*kind.used),
                             static_cast<double>(pair.profile_b->total().*kind.used)};
    }
    if (!pair.traced_a || !pair.traced_b) return std::nullopt;
    const TracedTraffic a = traffic_of(*pair.traced_a, kind);
    const TracedTraffic b = traffic_of(*pair.traced_b, kind);
    if (has_comparable_totals(pair) && a.total && b.total)
        return TrafficTotals{static_cast<double>(*a.total), static_cast<double>(*b.total)};
    if (a.waste && b.waste) return TrafficTotals{*a.waste, *b.waste, true};
    return std::nullopt;
}

/// Splits a message at its colons, because the answer has a colon of its own. Returns the main statement, and adds the
/// other parts to `asides`. The statement is the first part, unless a short title precedes it, as in "bank conflicts:
/// threads read...: 32 passes".
std::string take_asides(std::string_view message, std::vector<std::string>& asides) {
    std::vector<std::string> parts;
    for (; !message.empty(); message = after(message, ": ")) parts.emplace_back(before(message, ": "));
    if (parts.empty()) return "";
    constexpr std::size_t longest_title = 20;
    const bool has_title = parts.size() > 2 && parts.front().size() <= longest_title;
    const auto main = parts.begin() + (has_title ? 1 : 0);
    std::string statement = std::move(*main);
    parts.erase(main);
    if (!parts.empty()) asides.push_back(join(parts, ", "));
    return statement;
}

bool names_a_side(std::string_view message) {
    return std::ranges::any_of(source_words(message), [](std::string_view word) { return word == "A" || word == "B"; });
}

std::string one_sided_clause(const Change& change, const std::string& statement, ReasonPlace place) {
    const char side = change.trend == Trend::vanished ? 'A' : 'B';
    const bool names_lines = contains(statement, fmt::format("line {}", change.place.line)) ||
                             contains(statement, fmt::format("lines {}", change.place.line));
    const std::string line = names_lines ? "" : line_text(change);
    if (place == ReasonPlace::after_a_clause && !line.empty() && statement.starts_with("neighbouring threads"))
        return fmt::format("on {}, {}'s {}", line, side, statement);
    std::string where = line.empty() ? fmt::format("in {}", side) : fmt::format("on {} of {}", line, side);
    if (place == ReasonPlace::by_itself) where += fmt::format(", but not in {}", side == 'A' ? 'B' : 'A');
    // These findings only name a thing, which is no clause by itself.
    std::string_view verb;
    if (change.id == FindingId::int_division || change.id == FindingId::precise_math) verb = "there is ";
    if (change.id == FindingId::access_width) verb = "there are ";
    return fmt::format("{}, {}{}", where, verb, statement);
}

/// Returns the first sentence of the advice that says what to do, if any. The sentences before it only explain.
std::string_view instruction_in(std::string_view advice) {
    constexpr std::string_view verbs =
        " Accumulate Add Allocate Allow Ask Build Call Cast Choose Combine Copy Count Declare Define Drop Give Go Have "
        "Hold Index Keep Let Limit Load Lower Make Mark Move Multiply Pad Pass Put Raise Read Reduce Remove Replace "
        "Share Sum Swap Take Turn Unroll Use Widen Work Write ";
    for (auto rest = advice; !rest.empty(); rest = after(rest, ". ")) {
        const auto sentence = before(rest, ". ");
        if (contains(verbs, fmt::format(" {} ", before(sentence, " ")))) return before(sentence, ": ");
    }
    return {};
}

}  // namespace

SpeedStatement speed_statement(const KernelPair& pair) {
    if (pair.timing) return timed_speed(*pair.timing);
    if (!profiles_are_of_the_same_work(pair)) return {};
    const double a = pair.profile_a->summary.duration_us.value_or(0);
    const double b = pair.profile_b->summary.duration_us.value_or(0);
    // A profile has the time of a single launch, so a small difference may be chance.
    constexpr double least_ratio = 1.1;
    if (a <= 0 || b <= 0) return {};
    if (std::max(a, b) < least_ratio * std::min(a, b)) return {"under the profiler, A and B take about the same time"};
    SpeedStatement speed = unequal_speed(b / a);
    speed.clause = "under the profiler, " + speed.clause;
    return speed;
}

std::string traffic_clause(const Change& change, const KernelPair& pair) {
    constexpr double least_ratio = 1.2;
    const ComparedTraffic* kind = traffic_raised_by(change);
    const auto totals = kind != nullptr ? traffic_totals(pair, *kind) : std::nullopt;
    if (!totals || totals->a <= 0 || totals->b <= 0) return "";
    const bool has_grown = totals->b > totals->a;
    const double ratio = has_grown ? totals->b / totals->a : totals->a / totals->b;
    const Side busier_side = has_grown ? Side::b : Side::a;
    if (ratio < least_ratio || side_slowed_by(change, pair) != busier_side) return "";
    // A ratio of wastes may hold only for the launch that was guessed, so it is given only if a finding confirms it.
    if (totals->is_waste && traffic_kind_of(change) == nullptr) return "";

    const bool is_shared = kind->finding == FindingId::bank_conflicts;
    std::string_view noun = is_shared ? "passes through shared memory" : kind->noun;
    if (kind->finding == FindingId::uncoalesced_access) noun = "sectors";
    return fmt::format("{} {} {} {}{}", is_shared ? "takes" : "moves", traffic_ratio_text(ratio),
                       has_grown ? "as many" : "fewer", noun, totals->is_waste ? " relative to the ideal" : "");
}

std::string reason_clause(const Change& change, const KernelPair& pair, ReasonPlace place) {
    // A measured change is described by its traced twin, if it has one, because only a trace sees the addresses.
    const Change* twin = change.is_measured() ? twin_of(change, pair) : nullptr;
    const Change& described = twin != nullptr ? *twin : change;
    std::vector<std::string> asides;
    std::string clause;
    if (described.one_sided) {
        clause = one_sided_clause(described, take_asides(described.one_sided->message, asides), place);
    } else {
        if (place == ReasonPlace::by_itself) {
            // A message that names no side says what has become of A's code in B.
            clause = names_a_side(described.message) ? described.message : "in B, " + described.message;
        } else {
            clause = take_asides(described.message, asides);
        }
        if (auto line = place_text(described); !line.empty()) asides.insert(asides.begin(), std::move(line));
    }
    const Profile* profile = side_slowed_by(change, pair) == Side::a ? pair.profile_a.get() : pair.profile_b.get();
    if (change.one_sided && change.sample_share && profile != nullptr && sampling_caveat(*profile).empty())
        asides.push_back(format_share(*change.sample_share) + " of its samples");
    return asides.empty() ? clause : fmt::format("{} ({})", clause, join(asides, "; "));
}

std::string fix_clause(const Change& change, const KernelPair& pair) {
    const std::string& advice = change.one_sided ? change.one_sided->advice : change.advice;
    const auto side = side_slowed_by(change, pair);
    if (advice.empty() || !side) return "";
    const std::string_view instruction = instruction_in(advice);
    std::string fix(instruction.empty() ? before(advice, ". ") : instruction);
    if (fix.ends_with('.')) fix.pop_back();
    // The first letter is made lower case, unless the second is a capital too, as in FP64.
    if (fix.size() > 1 && to_lower(fix.substr(1, 1)) == fix.substr(1, 1)) fix.replace(0, 1, to_lower(fix.substr(0, 1)));
    return instruction.empty() ? fix : fmt::format("to fix {}, {}", side == Side::a ? 'A' : 'B', fix);
}

}  // namespace warpbench
