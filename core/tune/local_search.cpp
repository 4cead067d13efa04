#include "tune/local_search.hpp"

#include <algorithm>
#include <numeric>

namespace warpbench {
namespace {

constexpr std::size_t opening_points = 20;
constexpr std::size_t points_per_restart = 5;

/// A move to the next value of one axis, up or down.
struct AxisStep {
    std::size_t axis;
    std::size_t value;
};

}  // namespace

LocalSearch::LocalSearch(const SweepSpace& space, std::uint64_t seed)
    : space_(space), random_(seed), states_(space.size(), State::untried), shuffled_(space.size()) {
    std::iota(shuffled_.begin(), shuffled_.end(), std::size_t{});
    std::ranges::shuffle(shuffled_, random_);
}

void LocalSearch::note_time(std::size_t point, double time) {
    states_.at(point) = State::tried;
    fastest_first_.emplace(time, point);
}

void LocalSearch::note_failure(std::size_t point) {
    states_.at(point) = State::failed;
}

/// A neighbour differs from the point on one axis, by any amount. But two parameters are often tied, as a tile is to
/// its block, and neither can change alone. So if steps on two axes each fail or leave the space, the point that takes
/// both steps is a neighbour too.
std::vector<std::size_t> LocalSearch::untried_neighbours(std::size_t point) const {
    const SweepSpace::Place home = space_.place_of(point);
    std::vector<std::size_t> neighbours;
    std::vector<AxisStep> blocked;
    for (std::size_t axis = 0; axis < home.size(); ++axis) {
        SweepSpace::Place place = home;
        for (std::size_t value = 0; value < space_.axes()[axis].values.size(); ++value) {
            place[axis] = value;
            const auto other = space_.find(place);
            if (other && states_[*other] == State::untried) neighbours.push_back(*other);
            const bool is_next_value = value + 1 == home[axis] || value == home[axis] + 1;
            if (is_next_value && (!other || states_[*other] == State::failed)) blocked.push_back({axis, value});
        }
    }
    for (const AxisStep& first : blocked) {
        for (const AxisStep& second : blocked) {
            if (first.axis >= second.axis) continue;
            SweepSpace::Place place = home;
            place[first.axis] = first.value;
            place[second.axis] = second.value;
            const auto other = space_.find(place);
            if (other && states_[*other] == State::untried) neighbours.push_back(*other);
        }
    }
    return neighbours;
}

std::optional<std::size_t> LocalSearch::next_neighbour() {
    for (const auto& [time, point] : fastest_first_) {
        const std::vector<std::size_t> neighbours = untried_neighbours(point);
        if (!neighbours.empty()) return neighbours[random_() % neighbours.size()];
    }
    return std::nullopt;
}

std::optional<std::size_t> LocalSearch::next_random() {
    while (!shuffled_.empty() && states_[shuffled_.back()] != State::untried) shuffled_.pop_back();
    if (shuffled_.empty()) return std::nullopt;
    return shuffled_.back();
}

std::optional<std::size_t> LocalSearch::propose() {
    const bool is_opening = std::max(proposed_, fastest_first_.size()) < opening_points;
    std::optional<std::size_t> point = next_random();
    if (!point) return std::nullopt;

    ++proposed_;
    if (!is_opening && proposed_ % points_per_restart != 0) point = next_neighbour().value_or(*point);
    states_[*point] = State::tried;
    return point;
}

}  // namespace warpbench
