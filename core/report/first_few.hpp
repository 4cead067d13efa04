#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace warpbench {

enum class PageLength : std::uint8_t { brief, whole };

/// Returns how many items of a list a report of this length shows.
constexpr std::size_t most_shown(PageLength length, std::size_t in_brief) {
    return length == PageLength::brief ? in_brief : std::numeric_limits<std::size_t>::max();
}

/// Returns a view of the first `most` items, or of all of them if there are fewer.
template <class T>
std::span<const T> first_few(const std::vector<T>& items, std::size_t most) {
    return std::span(items).first(std::min(most, items.size()));
}

}  // namespace warpbench
