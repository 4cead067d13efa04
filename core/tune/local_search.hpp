#pragma once

#include "sweep/sweep_space.hpp"

#include <random>
#include <set>

namespace warpbench {

/// Chooses which points of a space to try, by local search with restarts. It knows nothing of builds or GPUs.
///
/// It starts with random points. From then on it tries a neighbour of the fastest point that still has an untried one,
/// and now and then a random point, which starts a new climb if it is fast. Points are proposed while others are still
/// being built, so no choice waits for a time.
class LocalSearch {
public:
    /// The space must outlive it.
    LocalSearch(const SweepSpace& space, std::uint64_t seed);

    /// Returns a point that has been neither proposed nor noted, or nothing when there is none left.
    std::optional<std::size_t> propose();

    /// Keeps a point that is being tried for another reason from being proposed.
    void note_proposed(std::size_t point) { states_.at(point) = State::tried; }
    /// Records the time of a point, whether or not it was proposed.
    void note_time(std::size_t point, double time);
    /// Records that a point failed or gave wrong outputs.
    void note_failure(std::size_t point);

private:
    enum class State : std::uint8_t { untried, tried, failed };

    std::vector<std::size_t> untried_neighbours(std::size_t point) const;
    std::optional<std::size_t> next_neighbour();
    std::optional<std::size_t> next_random();

    const SweepSpace& space_;
    std::mt19937_64 random_;
    std::vector<State> states_;
    std::vector<std::size_t> shuffled_;
    std::set<std::pair<double, std::size_t>> fastest_first_;
    std::size_t proposed_ = 0;
};

}  // namespace warpbench
