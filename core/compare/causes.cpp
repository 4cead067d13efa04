#include "compare/causes.hpp"

#include "compare/set_search.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

/// One set of factors that answers a question, and what more was found about it.
struct FoundCause {
    CauseQuestion question;
    FactorSet factors;
    std::optional<Cause::Stage> stage{};
    /// The smallest sets of hunks that have the same effect as the whole edit. It is empty if none were found.
    std::vector<FactorSet> hunks{};
};

/// Splits the edit into hunks. Returns none if the sides are not versions of one text: if their kernels have different
/// names, or one is PTX and the other C++.
std::vector<Hunk> hunks_to_try(const Comparison& comparison) {
    // An edit with more hunks than this is a rewrite, which cannot be blamed on a few lines.
    constexpr std::size_t most_hunks = 256;
    const Build& a = *comparison.a.inspection.build;
    const Build& b = *comparison.b.inspection.build;
    const auto source = std::ranges::find(comparison.factors, Factor::Kind::source, &Factor::kind);
    if (source == comparison.factors.end() || a.snapshot.kind() != b.snapshot.kind()) return {};
    const auto is_two_kernels = [](const KernelPair& pair) {
        return pair.a->kernel.short_name != pair.b->kernel.short_name;
    };
    if (source->key.empty() && std::ranges::any_of(comparison.pairs, is_two_kernels)) return {};
    std::vector<Hunk> hunks = hunks_between(a, b);
    if (hunks.size() > most_hunks) hunks.clear();
    return hunks;
}

std::vector<FactorSet> each_by_itself(const FactorSet& set) {
    std::vector<FactorSet> suspects;
    suspects.reserve(set.size());
    for (const auto index : set) suspects.push_back({index});
    return suspects;
}

std::vector<FactorSet> groups_of_hunks(std::span<const Hunk> hunks, const IntermediateBuilds& between) {
    std::map<std::size_t, FactorSet> by_group;
    for (std::size_t i = 0; i < hunks.size(); ++i) by_group[hunks[i].group].insert(between.index_of_hunk(i));
    std::vector<FactorSet> groups;
    groups.reserve(by_group.size());
    for (auto& [number, group] : by_group) groups.push_back(std::move(group));
    return groups;
}

/// Finds which hunks a cause needs, with its other factors taken as they are. The groups are tried first, since their
/// parts may not build, and then the hunks within the groups that are needed.
void find_hunks(FoundCause& cause, const Comparison& comparison, IntermediateBuilds& between, int most_builds) {
    constexpr std::size_t most_tried_by_size = 12;
    const auto source = between.source();
    if (comparison.hunks.empty() || !source || !cause.factors.contains(*source) || !cause.question.settled) return;
    SetSearch search{between, groups_of_hunks(comparison.hunks, between), cause.factors};
    search.given.erase(*source);
    CauseQuestion question{cause.question.pair, cause.question.effect};
    if (search.suspects.size() <= most_tried_by_size) search.try_by_size({&question, 1}, most_builds);
    if (question.answers.empty()) {
        const Outcomes* whole = between.with(search.whole());
        if (whole == nullptr || !question.in(*whole).is_like_b) return;
        search.shrink(question);
    }
    if (!question.settled) return;
    for (const FactorSet& groups : question.answers) {
        const FactorSet hunks(groups.lower_bound(between.index_of_hunk(0)), groups.end());
        CauseQuestion within{question.pair, question.effect};
        SetSearch{between, each_by_itself(hunks), search.given}.shrink(within);
        cause.hunks.push_back(within.answers.front());
    }
}

/// Finds the stage of the compiler in which a change of toolkit acts. Returns nothing when that cannot be told.
std::optional<Cause::Stage> stage_of(const CauseQuestion& question, const FactorSet& set, const Comparison& comparison,
                                     IntermediateBuilds& between) {
    const auto is_toolkit = [&comparison](std::size_t i) {
        return comparison.factors[i].kind == Factor::Kind::toolkit;
    };
    if (std::ranges::none_of(set, is_toolkit)) return std::nullopt;
    // PTX does not go through the front end.
    if (comparison.a.inspection.build->snapshot.kind() == InputKind::ptx &&
        comparison.b.inspection.build->snapshot.kind() == InputKind::ptx)
        return Cause::Stage::ptxas;
    FactorSet others = set;
    std::erase_if(others, is_toolkit);
    const Outcomes* crossed = between.crossed(set);
    const Outcomes* with_a_toolkit = between.with(others);
    if (crossed == nullptr || with_a_toolkit == nullptr || !question.in(*crossed).value) return std::nullopt;
    // The crossed build has the newer side's ptxas. If it is like that side, ptxas alone makes the difference.
    const bool like_b = question.in(*crossed).is_like_b;
    const bool like_the_rest = question.in(*crossed).is_like(question.in(*with_a_toolkit));
    if (!like_b && !like_the_rest) return Cause::Stage::both;
    return like_b == between.b_has_the_newer_toolkit() ? Cause::Stage::ptxas : Cause::Stage::frontend;
}

/// Lists the factors that take part in no cause. That is known only if every cause was found by experiment.
void mark_harmless(KernelPair& pair, std::span<const Factor> factors) {
    if (pair.causes.empty() || !std::ranges::all_of(pair.causes, &Cause::by_experiment)) return;
    for (const Factor& factor : factors) {
        const auto has_it = [&factor](const Cause& cause) { return std::ranges::count(cause.factors, factor) > 0; };
        if (std::ranges::none_of(pair.causes, has_it)) pair.harmless.push_back(factor);
    }
}

void mark_harmless_hunks(KernelPair& pair, std::span<const Hunk> hunks) {
    const auto blames_whole_edit = [](const Cause& cause) {
        return cause.hunks.empty() && std::ranges::count(cause.factors, Factor::Kind::source, &Factor::kind) > 0;
    };
    const auto has_hunks = [](const Cause& cause) { return !cause.hunks.empty(); };
    if (std::ranges::any_of(pair.causes, blames_whole_edit) || std::ranges::none_of(pair.causes, has_hunks)) return;
    for (const Hunk& hunk : hunks) {
        const auto has_it = [&hunk](const Cause& cause) { return std::ranges::count(cause.hunks, hunk) > 0; };
        if (std::ranges::none_of(pair.causes, has_it)) pair.harmless_hunks.push_back(hunk);
    }
}

void record_cause(const FoundCause& found, KernelPair& pair, const IntermediateBuilds& between) {
    const CauseQuestion& question = found.question;
    // Each set of hunks is a cause of its own. A cause without hunks is still recorded once.
    std::vector<FactorSet> hunk_sets = found.hunks;
    if (hunk_sets.empty()) hunk_sets.emplace_back();
    for (const FactorSet& hunks : hunk_sets) {
        Cause cause{.factors = between.factors_in(found.factors),
                    .stage = found.stage,
                    .by_experiment = question.settled,
                    .hunks = between.hunks_in(hunks)};
        auto same = std::ranges::find_if(pair.causes, [&cause](const Cause& other) {
            return other.factors == cause.factors && other.stage == cause.stage &&
                   other.by_experiment == cause.by_experiment && other.hunks == cause.hunks;
        });
        if (same == pair.causes.end()) same = pair.causes.insert(same, std::move(cause));
        same->explains.push_back(between.effects()[question.pair][question.effect].name);
    }
}

/// Orders the causes for the search among hunks, which may run out of builds. The causes of changes come first, in the
/// order of those changes, and then the causes of figures.
std::vector<FoundCause*> by_importance(std::vector<FoundCause>& causes, const Comparison& comparison,
                                       const IntermediateBuilds& between) {
    std::vector<FoundCause*> ordered;
    ordered.reserve(causes.size());
    for (FoundCause& cause : causes) ordered.push_back(&cause);
    std::ranges::stable_sort(ordered, {}, [&](const FoundCause* cause) {
        const Effect& effect = between.effects()[cause->question.pair][cause->question.effect];
        const std::vector<Change>& changes = comparison.pairs[cause->question.pair].changes;
        const auto change =
            std::ranges::find_if(changes, [&effect](const Change& each) { return to_string(each.id) == effect.name; });
        return std::pair(change == changes.end() || effect.figure != nullptr, change - changes.begin());
    });
    return ordered;
}

}  // namespace

std::string_view to_string(Cause::Stage stage) {
    if (stage == Cause::Stage::frontend) return "frontend";
    return stage == Cause::Stage::ptxas ? "ptxas" : "both";
}

Result<> find_causes(Comparison& comparison, const CauseOptions& options, const std::stop_token& stop) {
    const std::size_t factors = comparison.factors.size();
    comparison.causes_are_known = factors == 0 || !comparison.can_be_rebuilt();
    if (comparison.causes_are_known) return {};
    comparison.hunks = hunks_to_try(comparison);
    IntermediateBuilds between(comparison, options, stop);
    std::vector<CauseQuestion> questions;
    for (std::size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
        for (std::size_t effect = 0; effect < between.effects()[pair].size(); ++effect)
            questions.push_back({pair, effect});
    }

    const SetSearch search{between, each_by_itself(between.all())};
    search.try_by_size(questions, options.most_builds);
    std::vector<FoundCause> found;
    for (CauseQuestion& question : questions) {
        if (question.answers.empty()) search.shrink(question);
        for (const FactorSet& set : question.answers) {
            FoundCause cause{question, set};
            if (question.settled) cause.stage = stage_of(question, set, comparison, between);
            found.push_back(std::move(cause));
        }
    }
    for (FoundCause* cause : by_importance(found, comparison, between))
        find_hunks(*cause, comparison, between, options.most_builds);
    for (const FoundCause& cause : found) record_cause(cause, comparison.pairs[cause.question.pair], between);
    if (stop.stop_requested()) return cancelled();

    for (KernelPair& pair : comparison.pairs) {
        std::ranges::stable_sort(pair.causes, std::greater{}, [](const Cause& cause) { return cause.explains.size(); });
        mark_harmless(pair, comparison.factors);
        mark_harmless_hunks(pair, comparison.hunks);
    }
    comparison.causes_are_known = true;
    comparison.builds_for_causes = between.builds();
    for (const auto& failure : between.failures() | std::views::take(3)) comparison.caveats.push_back(failure);
    return {};
}

}  // namespace warpbench
