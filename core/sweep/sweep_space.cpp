#include "sweep/sweep_space.hpp"

#include <algorithm>

namespace warpbench {

double count_combinations(std::span<const SweepAxis> axes) {
    double count = 1;
    for (const SweepAxis& each : axes) count *= static_cast<double>(each.values.size());
    return count;
}

std::string value_at(const Coordinates& at, const std::string& key) {
    const auto found = at.find(key);
    return found != at.end() ? found->second : "";
}

std::uint32_t SweepSpace::combination_at(const Place& place) const {
    std::size_t combination = 0;
    for (std::size_t i = 0; i < axes_.size(); ++i) combination = (combination * axes_[i].values.size()) + place[i];
    return static_cast<std::uint32_t>(combination);
}

SweepSpace::Place SweepSpace::place_of(std::size_t point) const {
    Place place(axes_.size());
    std::size_t rest = combinations_.at(point);
    for (std::size_t i = axes_.size(); i-- > 0;) {
        place[i] = rest % axes_[i].values.size();
        rest /= axes_[i].values.size();
    }
    return place;
}

Coordinates SweepSpace::at(std::size_t point) const {
    const Place place = place_of(point);
    Coordinates coordinates;
    for (std::size_t i = 0; i < axes_.size(); ++i) coordinates[axes_[i].key] = axes_[i].values[place[i]];
    return coordinates;
}

std::optional<std::size_t> SweepSpace::find(const Place& place) const {
    const std::uint32_t combination = combination_at(place);
    const auto found = std::ranges::lower_bound(combinations_, combination);
    if (found == combinations_.end() || *found != combination) return std::nullopt;
    return found - combinations_.begin();
}

std::optional<std::size_t> SweepSpace::find(const Coordinates& at) const {
    if (at.size() != axes_.size()) return std::nullopt;
    Place place;
    for (const auto& [key, values] : axes_) {
        if (!at.contains(key)) return std::nullopt;
        const auto value = std::ranges::find(values, at.at(key));
        if (value == values.end()) return std::nullopt;
        place.push_back(static_cast<std::size_t>(value - values.begin()));
    }
    return find(place);
}

}  // namespace warpbench
