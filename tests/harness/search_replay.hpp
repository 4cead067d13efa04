#pragma once

#include "stats/summary.hpp"
#include "tune/local_search.hpp"

#include <algorithm>
#include <deque>
#include <iterator>

namespace warpbench::test {

/// Plays the recorded times of a whole space back to a search, in the place of a GPU.
class SearchReplay {
public:
    /// On 16 cores, a point is chosen while so many others are still on their way.
    static constexpr std::size_t in_flight = 18;

    /// Every point of the results must have a time.
    explicit SearchReplay(const SweepResults& results) : space_(results.spec.axes) {
        std::map<SweepSpace::Place, double> times;
        for (const SweepPoint& point : results.points) {
            SweepSpace::Place place;
            for (const auto& [key, values] : results.spec.axes)
                place.push_back(static_cast<std::size_t>(std::ranges::find(values, point.at.at(key)) - values.begin()));
            times[place] = point.time.value().summary.median;
        }
        for (const auto& [place, time] : times) {
            space_.add(place);
            times_.push_back(time);
        }
        start_ = space_.find(results.search.value().start).value();
    }

    std::size_t size() const { return times_.size(); }

    /// These return the best time among `budget` points, the start being one, over the best of all.
    double local_search(std::uint64_t seed, std::size_t budget) const {
        LocalSearch search(space_, seed);
        search.note_time(start_, times_[start_]);
        double best = times_[start_];
        std::deque<std::size_t> waiting;
        for (std::size_t timed = 1; timed < budget; ++timed) {
            while (waiting.size() < in_flight) waiting.push_back(search.propose().value());
            search.note_time(waiting.front(), times_[waiting.front()]);
            best = std::min(best, times_[waiting.front()]);
            waiting.pop_front();
        }
        return best / std::ranges::min(times_);
    }

    double random_search(std::uint64_t seed, std::size_t budget) const {
        std::vector<double> drawn;
        std::ranges::sample(times_, std::back_inserter(drawn), static_cast<std::ptrdiff_t>(budget - 1),
                            std::mt19937_64(seed));
        return std::min(times_[start_], std::ranges::min(drawn)) / std::ranges::min(times_);
    }

private:
    SweepSpace space_;
    std::vector<double> times_;
    std::size_t start_ = 0;
};

/// How a kind of search fared over the seeds from 0.
struct SearchScore {
    Summary ratios;
    std::ptrdiff_t within_3_percent = 0;
};

template <class SearchWithSeed>
SearchScore score_over_seeds(std::size_t seeds, const SearchWithSeed& search) {
    std::vector<double> ratios(seeds);
    for (std::size_t seed = 0; seed < seeds; ++seed) ratios[seed] = search(seed);
    return {summarize(ratios), std::ranges::count_if(ratios, [](double ratio) { return ratio <= 1.03; })};
}

}  // namespace warpbench::test
