#include "experiment/causes.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

/// One effect of one pair, and the sets of factors that bring it about.
struct Question {
    std::size_t pair = 0;
    std::size_t effect = 0;
    std::vector<FactorSet> answers{};
    bool settled = true;

    Outcome in(const Outcomes& outcomes) const { return outcomes[pair][effect]; }
};

/// The sets with one more factor than those given, each once.
std::vector<FactorSet> grown(const std::vector<FactorSet>& sets, std::size_t factors) {
    std::vector<FactorSet> larger;
    for (const FactorSet& set : sets) {
        for (std::size_t next = set.empty() ? 0 : *set.rbegin() + 1; next < factors; ++next)
            larger.emplace_back(set).insert(next);
    }
    return larger;
}

/// Tries every set of one size before any larger one, for as long as a whole size fits in what is left.
void search_by_size(std::vector<Question>& questions, Trials& trials, std::size_t factors, int most_builds) {
    std::vector<FactorSet> sets{{}};
    while (!(sets = grown(sets, factors)).empty()) {
        std::vector<Question*> open;
        for (Question& question : questions) {
            if (question.answers.empty()) open.push_back(&question);
        }
        // Shrinking what is left open takes a build for each factor.
        const auto reserve = sets.front().size() == 1 || factors <= 5 ? 0 : static_cast<int>(factors);
        if (open.empty() || trials.builds() + std::ssize(sets) + reserve > most_builds) return;
        for (const FactorSet& set : sets) {
            const Outcomes* outcomes = trials.with(set);
            for (Question* question : open) {
                if (outcomes != nullptr && question->in(*outcomes).is_like_b) question->answers.push_back(set);
            }
        }
    }
}

/// Drops factors from the whole set one at a time. Each that stays is needed, though a smaller set may exist.
void shrink(Question& question, Trials& trials, std::size_t factors) {
    FactorSet needed = trials.all();
    for (std::size_t factor = 0; factor < factors; ++factor) {
        FactorSet without = needed;
        without.erase(factor);
        const Outcomes* outcomes = trials.with(without);
        question.settled = question.settled && outcomes != nullptr;
        if (outcomes != nullptr && question.in(*outcomes).is_like_b) needed = without;
    }
    question.answers = {needed};
}

std::optional<Cause::Stage> stage_of(const Question& question, const FactorSet& set, const Comparison& comparison,
                                     Trials& trials) {
    const bool has_toolkit =
        std::ranges::any_of(set, [&](std::size_t i) { return comparison.factors[i].kind == Factor::Kind::toolkit; });
    if (!has_toolkit) return std::nullopt;
    if (comparison.a.inspection.build->snapshot.is_ptx() && comparison.b.inspection.build->snapshot.is_ptx())
        return Cause::Stage::ptxas;
    FactorSet others = set;
    std::erase_if(others, [&](std::size_t i) { return comparison.factors[i].kind == Factor::Kind::toolkit; });
    const Outcomes* crossed = trials.crossed(set);
    const Outcomes* with_a_toolkit = trials.with(others);
    if (crossed == nullptr || with_a_toolkit == nullptr || !question.in(*crossed).value) return std::nullopt;
    // The crossed build has the newer side's ptxas. If it is like that side, ptxas alone makes the difference.
    const bool like_b = question.in(*crossed).is_like_b;
    const bool like_the_rest = question.in(*crossed).is_like(question.in(*with_a_toolkit));
    if (!like_b && !like_the_rest) return Cause::Stage::both;
    return like_b == trials.b_has_the_newer_toolkit() ? Cause::Stage::ptxas : Cause::Stage::frontend;
}

void record(const Question& question, Comparison& comparison, Trials& trials) {
    KernelPair& pair = comparison.pairs[question.pair];
    for (const FactorSet& set : question.answers) {
        Cause cause{.stage = question.settled ? stage_of(question, set, comparison, trials) : std::nullopt,
                    .by_experiment = question.settled};
        for (const auto index : set) cause.factors.push_back(comparison.factors[index]);
        auto same = std::ranges::find_if(pair.causes, [&cause](const Cause& other) {
            return other.factors == cause.factors && other.stage == cause.stage &&
                   other.by_experiment == cause.by_experiment;
        });
        if (same == pair.causes.end()) same = pair.causes.insert(same, std::move(cause));
        same->explains.push_back(trials.effects()[question.pair][question.effect].name);
    }
}

}  // namespace

std::string_view to_string(Cause::Stage stage) {
    return stage == Cause::Stage::frontend ? "frontend" : (stage == Cause::Stage::ptxas ? "ptxas" : "both");
}

Result<> find_causes(Comparison& comparison, const CauseOptions& options, const std::stop_token& stop) {
    const std::size_t factors = comparison.factors.size();
    comparison.causes_are_known = factors == 0 || !comparison.can_be_rebuilt();
    if (comparison.causes_are_known) return {};
    Trials trials(comparison, options, stop);
    std::vector<Question> questions;
    for (std::size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
        for (std::size_t effect = 0; effect < trials.effects()[pair].size(); ++effect)
            questions.push_back({pair, effect});
    }

    search_by_size(questions, trials, factors, options.most_builds);
    for (Question& question : questions) {
        if (question.answers.empty()) shrink(question, trials, factors);
        record(question, comparison, trials);
    }
    if (stop.stop_requested()) return cancelled();

    for (KernelPair& pair : comparison.pairs) {
        std::ranges::stable_sort(pair.causes, std::greater{}, [](const Cause& cause) { return cause.explains.size(); });
        if (pair.causes.empty() || !std::ranges::all_of(pair.causes, &Cause::by_experiment)) continue;
        std::ranges::copy_if(comparison.factors, std::back_inserter(pair.harmless), [&pair](const Factor& factor) {
            return std::ranges::none_of(
                pair.causes, [&factor](const Cause& cause) { return std::ranges::count(cause.factors, factor) > 0; });
        });
    }
    comparison.causes_are_known = true;
    comparison.builds_for_causes = trials.builds();
    for (const auto& failure : trials.failures() | std::views::take(3)) comparison.caveats.push_back(failure);
    return {};
}

}  // namespace warpbench
