#pragma once

#include "model/sweep.hpp"

#include <span>

namespace warpbench {

/// Every combination may have to be tested against the conditions, so this limit applies however few of them pass.
constexpr std::uint32_t max_combinations = 2'000'000;

/// Returns how many combinations the axes' values have. The result is a double, because an integer could overflow.
double count_combinations(std::span<const SweepAxis> axes);

/// Returns the value on one axis, or an empty text where there is no such axis.
std::string value_at(const Coordinates& at, const std::string& key);

/// The points of a sweep, which are numbered from 0 with the last axis changing fastest.
class SweepSpace {
public:
    /// For each axis, the index of a value.
    using Place = std::vector<std::size_t>;

    SweepSpace() = default;
    /// Makes a space with no points yet. The axes must have at most `max_combinations` combinations.
    explicit SweepSpace(std::vector<SweepAxis> axes) : axes_(std::move(axes)) {}

    /// The places must be added in order.
    void add(const Place& place) { combinations_.push_back(combination_at(place)); }

    const std::vector<SweepAxis>& axes() const { return axes_; }
    std::size_t size() const { return combinations_.size(); }
    Place place_of(std::size_t point) const;
    Coordinates at(std::size_t point) const;
    /// These return a point's number, or nothing for a combination that is not in the space.
    std::optional<std::size_t> find(const Place& place) const;
    std::optional<std::size_t> find(const Coordinates& at) const;

private:
    std::uint32_t combination_at(const Place& place) const;

    std::vector<SweepAxis> axes_;
    /// A search may have a million points, so each is kept as its number among all the combinations.
    std::vector<std::uint32_t> combinations_;
};

}  // namespace warpbench
