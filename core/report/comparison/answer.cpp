#include "report/comparison/answer.hpp"

#include "compare/leading_change.hpp"
#include "report/comparison/answer_clauses.hpp"
#include "report/comparison/cause_words.hpp"
#include "report/comparison/comparison_words.hpp"
#include "report/sentences.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// Returns the cause of the first of these effects that has one, or null.
const Cause* cause_of_any(const KernelPair& pair, std::initializer_list<std::string_view> effects) {
    for (const std::string_view effect : effects) {
        for (const Cause& cause : pair.causes) {
            if (std::ranges::find(cause.explains, effect) != cause.explains.end()) return &cause;
        }
    }
    return nullptr;
}

/// Joins the clauses that are not empty into a sentence that can follow another. With none, it is empty.
std::string further_sentence(std::vector<std::string> clauses) {
    std::erase(clauses, "");
    return clauses.empty() ? "" : ' ' + as_sentence(join(clauses, "; "));
}

/// Says what brings a change about and how to fix it, as far as either is known.
std::string cause_and_fix(const Change& change, const KernelPair& pair, const Comparison& comparison) {
    const Cause* cause = cause_of_any(pair, {to_string(change.id)});
    if (cause == nullptr && traffic_raised_by(change) != nullptr)
        cause = cause_of_any(pair, {to_string(FindingId::traffic)});
    const std::string blame = cause != nullptr ? cause_clause(*cause, comparison) : "";
    // If A is the slow side and the cause is known, B already has the fix, so no advice is given.
    const bool is_mended = !blame.empty() && side_slowed_by(change, pair) == Side::a;
    return further_sentence({blame, is_mended ? "" : fix_clause(change, pair)});
}

/// Describes a pair that has no change worth naming.
std::string unexplained_clause(const KernelPair& pair) {
    switch (pair.code.kind) {
        case VerdictKind::identical:
            return "A and B have the same machine code";
        case VerdictKind::renamed_registers:
            return "A and B have the same instructions, and differ only in their registers or addresses";
        case VerdictKind::rescheduled:
            return "A and B have the same instructions, and differ only in how those are scheduled";
        case VerdictKind::unknown:
            return "it is not known whether the code differs, because " + pair.code.reason;
        case VerdictKind::different:
            break;
    }
    std::vector<std::string> parts;
    for (const auto& [figure, noun] :
         {std::pair{&Resources::instructions, "instruction"}, std::pair{&Resources::registers, "register"}}) {
        const Figure a = pair.a->kernel.resources.*figure;
        const Figure b = pair.b->kernel.resources.*figure;
        if (a && b && a != b)
            parts.push_back(fmt::format("{} where A has {}", count_of(static_cast<std::size_t>(*b), noun), *a));
    }
    std::string clause = parts.empty() ? pair.code.reason : "B has " + join(parts, ", and ");
    const auto by_line = std::ranges::find(pair.changes, FindingId::line_instructions, &Change::id);
    if (by_line != pair.changes.end()) clause += fmt::format(" (the count changes most on {})", line_text(*by_line));
    return clause;
}

std::string unexplained_answer(const KernelPair& pair, const Comparison& comparison, const SpeedStatement& speed) {
    const std::string code = unexplained_clause(pair);
    const Cause* cause = cause_of_any(pair, {"instructions", "registers", "code_verdict"});
    std::string origin;
    // The cause explains only the difference in the code, so the words must not suggest that it explains the speed.
    if (cause != nullptr) origin = replace_all(cause_clause(*cause, comparison), "the cause is", "that comes from");
    const std::string blame = further_sentence({origin});
    if (speed.slower) {
        const std::string opening = as_sentence(speed.clause + ", but none of the changes found explains that");
        if (const Change* contrary = leading_change(pair, other_than(*speed.slower))) {
            return fmt::format("{} The main change suggests the opposite: {}.", opening,
                               reason_clause(*contrary, pair, ReasonPlace::after_a_clause));
        }
        return opening + further_sentence({code});
    }
    const bool differs = pair.code.kind == VerdictKind::different;
    std::string answer = as_sentence(code);
    if (differs) answer = "Nothing was found that would explain a difference in speed. " + answer;
    if (speed.clause.empty()) return answer + blame;
    return as_sentence(speed.clause) + " " + answer;
}

/// Only a hazard can explain a wrong result, so this answer leaves out the changes that affect only speed.
std::string wrong_result_answer(const KernelPair& pair, const Timing& timing) {
    const bool a_is_wrong = timing.sides()[0].is_wrong();
    const bool b_is_wrong = timing.sides()[1].is_wrong() || timing.b_skips_work();
    std::string opening = "B's outputs differ from A's";
    if (a_is_wrong && b_is_wrong) {
        opening = "The results of both sides are wrong";
    } else if (a_is_wrong) {
        opening = "A's result is wrong";
    } else if (b_is_wrong) {
        opening = "B's result is wrong";
    }
    opening += ", so the times do not count.";
    const auto hazard = std::ranges::find_if(pair.changes, &Change::is_hazard);
    if (hazard == pair.changes.end()) return opening + " None of the changes found explains the outputs.";
    return opening + further_sentence({reason_clause(*hazard, pair, ReasonPlace::by_itself)});
}

/// The clause that gives the leading change, after the totals of traffic that prove it if there are any.
std::string proved_reason(const Change& change, const KernelPair& pair, ReasonPlace place) {
    const std::string traffic = traffic_clause(change, pair);
    if (traffic.empty()) return reason_clause(change, pair, place);
    if (change.id == FindingId::traffic) return "B " + traffic;
    return fmt::format("B {}: {}", traffic, reason_clause(change, pair, ReasonPlace::after_a_clause));
}

std::string timed_reason(const Change& change, const KernelPair& pair, const SpeedStatement& speed) {
    const std::string reason = reason_clause(change, pair, ReasonPlace::after_a_clause);
    if (is_only_a_suspect(change) || !side_slowed_by(change, pair))
        return fmt::format("{}, perhaps because {}", speed.clause, reason);
    const std::string traffic = traffic_clause(change, pair);
    if (traffic.empty()) return fmt::format("{}: {}", speed.clause, reason);
    if (change.id == FindingId::traffic) return fmt::format("{}: it {}", speed.clause, traffic);
    return fmt::format("{} and {}: {}", speed.clause, traffic, reason);
}

}  // namespace

std::string answer_text(const KernelPair& pair, const Comparison& comparison) {
    if (pair.timing && pair.timing->is_wrong()) return wrong_result_answer(pair, *pair.timing);
    const SpeedStatement speed = speed_statement(pair);

    // A new hazard matters more than any change in speed, so it leads the answer.
    const auto hazard = std::ranges::find_if(
        pair.changes, [](const Change& change) { return change.is_hazard() && change.trend == Trend::appeared; });
    const bool has_hazard = hazard != pair.changes.end();
    const Change* change = has_hazard ? &*hazard : leading_change(pair, speed.slower);
    if (change == nullptr) return unexplained_answer(pair, comparison, speed);

    const std::string rest = cause_and_fix(*change, pair, comparison);
    if (speed.clause.empty()) return as_sentence(proved_reason(*change, pair, ReasonPlace::by_itself)) + rest;
    if (speed.slower && !has_hazard) return as_sentence(timed_reason(*change, pair, speed)) + rest;
    const std::string reason = proved_reason(*change, pair, ReasonPlace::after_a_clause);
    if (has_hazard) return as_sentence(fmt::format("{}, but {}", speed.clause, reason)) + rest;
    // What costs no measurable time needs no fix.
    return as_sentence(fmt::format("{}, although {}", speed.clause, reason));
}

}  // namespace warpbench
