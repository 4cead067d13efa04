#include "compare/set_search.hpp"

#include <algorithm>
#include <bit>

namespace warpbench {
namespace {

/// Indices into a search's suspects.
using SuspectSet = std::set<std::size_t>;

/// Returns every set that has one more suspect than one of `sets`, each once.
std::vector<SuspectSet> with_one_more_suspect(const std::vector<SuspectSet>& sets, std::size_t suspects) {
    std::vector<SuspectSet> larger;
    for (const SuspectSet& set : sets) {
        for (std::size_t next = set.empty() ? 0 : *set.rbegin() + 1; next < suspects; ++next) {
            larger.push_back(set);
            larger.back().insert(next);
        }
    }
    return larger;
}

}  // namespace

FactorSet SetSearch::whole() const {
    FactorSet all = given;
    for (const FactorSet& suspect : suspects) all.insert(suspect.begin(), suspect.end());
    return all;
}

void SetSearch::try_by_size(std::span<CauseQuestion> questions, int most_builds) const {
    const std::size_t count = suspects.size();
    const std::vector<SuspectSet> only_the_empty_set(1);
    for (auto sets = with_one_more_suspect(only_the_empty_set, count); !sets.empty();
         sets = with_one_more_suspect(sets, count)) {
        std::vector<CauseQuestion*> open;
        for (CauseQuestion& question : questions) {
            if (question.answers.empty()) open.push_back(&question);
        }
        // Some builds are kept in reserve, because `shrink` needs one for each suspect if a question stays open.
        const auto reserve = sets.front().size() == 1 || count <= 5 ? 0 : static_cast<int>(count);
        if (open.empty() || between.builds() + std::ssize(sets) + reserve > most_builds) return;
        for (const SuspectSet& set : sets) {
            FactorSet taken = given;
            for (const auto index : set) taken.insert(suspects[index].begin(), suspects[index].end());
            const Outcomes* outcomes = between.with(taken);
            for (CauseQuestion* question : open) {
                if (outcomes != nullptr && question->in(*outcomes).is_like_b) question->answers.push_back(taken);
            }
        }
    }
}

void SetSearch::shrink(CauseQuestion& question) const {
    // With many suspects, the search tries dropping halves, then quarters and so on. If only a few of them are needed,
    // that takes far fewer builds than dropping them one by one.
    constexpr std::size_t most_one_by_one = 12;
    FactorSet needed = whole();
    std::size_t at_once = suspects.size() > most_one_by_one ? std::bit_ceil(suspects.size()) / 2 : 1;
    for (; at_once > 0; at_once /= 2) {
        for (std::size_t first = 0; first < suspects.size(); first += at_once) {
            FactorSet without = needed;
            for (std::size_t i = first; i < std::min(first + at_once, suspects.size()); ++i) {
                for (const auto index : suspects[i]) without.erase(index);
            }
            if (without == needed) continue;
            const Outcomes* outcomes = between.with(without);
            if (outcomes == nullptr) {
                question.settled = false;
            } else if (question.in(*outcomes).is_like_b) {
                needed = without;
            }
        }
    }
    question.answers = {needed};
}

}  // namespace warpbench
