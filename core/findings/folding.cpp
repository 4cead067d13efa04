#include "findings/folding.hpp"

#include "findings/findings.hpp"
#include "findings/subject.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace warpbench {
namespace {

/// A flag that `precise-math` may advise, and what it drops.
struct MathFlag {
    std::string_view flag;
    std::string_view drops;
};

constexpr auto math_flags = std::to_array<MathFlag>({
    {"-prec-div=false", "IEEE division"},
    {"-prec-sqrt=false", "IEEE square root"},
    {"-ftz=true", "denormal handling"},
});

/// Returns one field of each flag that any of the findings advises.
std::vector<std::string> advised_math(std::span<const Finding> findings, std::string_view MathFlag::* field) {
    std::vector<std::string> texts;
    for (const MathFlag& math : math_flags) {
        if (std::ranges::any_of(findings, [&](const Finding& each) { return contains(each.advice, math.flag); }))
            texts.emplace_back(math.*field);
    }
    return texts;
}

/// Merges several findings of `precise-math`. The result has the place and the evidence of the first.
Finding say_math_once(std::span<const Finding> findings) {
    Finding once = findings.front();
    std::vector<Evidence> lines;
    lines.reserve(findings.size());
    for (const Finding& each : findings) lines.push_back({.address = 0, .text = "", .place = each.place});
    const auto is_elsewhere = [&once](const Evidence& line) {
        return line.place.line != once.place.line || line.place.file != once.place.file;
    };
    const auto own_flags = advised_math(findings.first(1), &MathFlag::flag);
    const auto flags = advised_math(findings, &MathFlag::flag);
    if (flags == own_flags && std::ranges::none_of(lines, is_elsewhere)) return once;

    const std::string where = lines_text(lines, once.place.file);
    if (own_flags.empty()) {
        once.message += ", on " + where;
        return once;
    }
    once.message = fmt::format("{} on {}, which {} would avoid",
                               join_with_and(advised_math(findings, &MathFlag::drops)), where, join(flags, " "));
    once.advice = replace_all(once.advice, join(own_flags, " "), join(flags, " "));
    return once;
}

/// Merges the findings of `precise-math` into one member for each function, with one message that covers all functions.
FoldedFinding fold_math(std::span<const FindingInFunction> math) {
    FoldedFinding folded{math.front().function, {}};
    std::vector<Finding> all;
    std::map<std::string, std::vector<Finding>> by_function;
    for (const FindingInFunction& each : math) {
        if (!by_function.contains(each.function.name)) folded.members.push_back(each);
        by_function[each.function.name].push_back(each.finding);
        all.push_back(each.finding);
    }
    for (FindingInFunction& member : folded.members) {
        const std::vector<Finding>& own = by_function.at(member.function.name);
        Finding& sum = member.finding;
        sum = say_math_once(own);
        for (const Finding& more : std::span(own).subspan(1)) {
            sum.evidence.insert(sum.evidence.end(), more.evidence.begin(), more.evidence.end());
            sum.weight += more.weight;
            if (more.sample_share) sum.sample_share = sum.sample_share.value_or(0) + *more.sample_share;
        }
    }
    const Finding words = say_math_once(all);
    folded.finding = folded.members.front().finding;
    folded.finding.message = words.message;
    folded.finding.advice = words.advice;
    return folded;
}

/// The instances of a template have the same findings with other sizes and counts.
std::string without_numbers(std::string message) {
    std::erase_if(message, [](char c) { return is_digit(c) || c == ',' || c == '.'; });
    return message;
}

/// Findings with the same key say the same thing.
std::string folding_key(const FindingInFunction& each) {
    const Finding& finding = each.finding;
    std::string where = fmt::format("{}:{}", finding.place.file, finding.place.line);
    if (finding.place.line == 0) where = template_name_of(each.function);
    if (finding.id == FindingId::debug_build) where.clear();
    return fmt::format("{}\n{}\n{}\n{}\n{}", to_string(finding.id), to_string(finding.severity), finding.is_traced,
                       where, without_numbers(finding.message));
}

}  // namespace

std::vector<const FindingInFunction*> FoldedFinding::members_on_its_line() const {
    std::vector<const FindingInFunction*> found;
    for (const FindingInFunction& member : members) {
        const Place& place = member.finding.place;
        if (place.line == finding.place.line && place.file == finding.place.file) found.push_back(&member);
    }
    return found;
}

std::vector<FoldedFinding> fold_findings(std::vector<FindingInFunction> findings) {
    std::ranges::stable_sort(findings, ranks_above, &FindingInFunction::finding);
    std::vector<FoldedFinding> folded;
    std::vector<FindingInFunction> math;
    // Two alike findings of one function are separate problems. So a function's second finding with a key is folded
    // with the second ones of other functions.
    std::map<std::pair<std::string, std::string>, int> seen_in_function;
    std::map<std::pair<std::string, int>, std::size_t> indices;
    for (FindingInFunction& each : findings) {
        if (each.finding.id == FindingId::precise_math) {
            math.push_back(std::move(each));
            continue;
        }
        const std::string key = folding_key(each);
        int& seen = seen_in_function[{key, each.function.name}];
        const auto [entry, is_first] = indices.try_emplace({key, seen}, folded.size());
        ++seen;
        if (is_first) folded.push_back({each.function, each.finding});
        FoldedFinding& group = folded[entry->second];
        if (each.finding.message != group.finding.message) group.figures_differ = true;
        group.members.push_back(std::move(each));
    }
    if (!math.empty()) folded.push_back(fold_math(math));
    std::ranges::stable_sort(folded, ranks_above, &FoldedFinding::finding);
    return folded;
}

std::string_view template_name_of(const Function& function) {
    return before(function.short_name, "<");
}

}  // namespace warpbench
