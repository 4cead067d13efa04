#include "compare/causes.hpp"

#include <algorithm>
#include <ranges>

namespace warpbench {
namespace {

/// One effect of one pair, and the sets of factors that bring it about.
struct Question {
    std::size_t pair = 0;
    std::size_t effect = 0;
    std::vector<FactorSet> answers{};
    bool settled = true;  ///< false when the search ran out of builds

    Outcome in(const Outcomes& outcomes) const { return outcomes[pair][effect]; }
};

/// Returns every set that has one more factor than one of `sets`, each once.
std::vector<FactorSet> with_one_more_factor(const std::vector<FactorSet>& sets, std::size_t factors) {
    std::vector<FactorSet> larger;
    for (const FactorSet& set : sets) {
        for (std::size_t next = set.empty() ? 0 : *set.rbegin() + 1; next < factors; ++next) {
            larger.push_back(set);
            larger.back().insert(next);
        }
    }
    return larger;
}

/// Tries every set of one size before any larger one, for as long as a whole size fits in what is left.
void search_by_size(std::vector<Question>& questions, IntermediateBuilds& between, std::size_t factors,
                    int most_builds) {
    const std::vector<FactorSet> only_the_empty_set(1);
    for (auto sets = with_one_more_factor(only_the_empty_set, factors); !sets.empty();
         sets = with_one_more_factor(sets, factors)) {
        std::vector<Question*> open;
        for (Question& question : questions) {
            if (question.answers.empty()) open.push_back(&question);
        }
        // Some builds are kept in reserve, because `shrink` needs one for each factor if a question stays open.
        const auto reserve = sets.front().size() == 1 || factors <= 5 ? 0 : static_cast<int>(factors);
        if (open.empty() || between.builds() + std::ssize(sets) + reserve > most_builds) return;
        for (const FactorSet& set : sets) {
            const Outcomes* outcomes = between.with(set);
            for (Question* question : open) {
                if (outcomes != nullptr && question->in(*outcomes).is_like_b) question->answers.push_back(set);
            }
        }
    }
}

/// Drops factors from the whole set one at a time. Each that stays is needed, though a smaller set may exist.
void shrink(Question& question, IntermediateBuilds& between, std::size_t factors) {
    FactorSet needed = between.all();
    for (std::size_t factor = 0; factor < factors; ++factor) {
        FactorSet without = needed;
        without.erase(factor);
        const Outcomes* outcomes = between.with(without);
        if (outcomes == nullptr) {
            question.settled = false;
        } else if (question.in(*outcomes).is_like_b) {
            needed = without;
        }
    }
    question.answers = {needed};
}

/// Finds the stage of the compiler in which a change of toolkit acts. Returns nothing when that cannot be told.
std::optional<Cause::Stage> stage_of(const Question& question, const FactorSet& set, const Comparison& comparison,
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

void record_causes(const Question& question, Comparison& comparison, IntermediateBuilds& between) {
    KernelPair& pair = comparison.pairs[question.pair];
    for (const FactorSet& set : question.answers) {
        Cause cause{.stage = question.settled ? stage_of(question, set, comparison, between) : std::nullopt,
                    .by_experiment = question.settled};
        for (const auto index : set) cause.factors.push_back(comparison.factors[index]);
        auto same = std::ranges::find_if(pair.causes, [&cause](const Cause& other) {
            return other.factors == cause.factors && other.stage == cause.stage &&
                   other.by_experiment == cause.by_experiment;
        });
        if (same == pair.causes.end()) same = pair.causes.insert(same, std::move(cause));
        same->explains.push_back(between.effects()[question.pair][question.effect].name);
    }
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
    IntermediateBuilds between(comparison, options, stop);
    std::vector<Question> questions;
    for (std::size_t pair = 0; pair < comparison.pairs.size(); ++pair) {
        for (std::size_t effect = 0; effect < between.effects()[pair].size(); ++effect)
            questions.push_back({pair, effect});
    }

    search_by_size(questions, between, factors, options.most_builds);
    for (Question& question : questions) {
        if (question.answers.empty()) shrink(question, between, factors);
        record_causes(question, comparison, between);
    }
    if (stop.stop_requested()) return cancelled();

    for (KernelPair& pair : comparison.pairs) {
        std::ranges::stable_sort(pair.causes, std::greater{}, [](const Cause& cause) { return cause.explains.size(); });
        mark_harmless(pair, comparison.factors);
    }
    comparison.causes_are_known = true;
    comparison.builds_for_causes = between.builds();
    for (const auto& failure : between.failures() | std::views::take(3)) comparison.caveats.push_back(failure);
    return {};
}

}  // namespace warpbench
