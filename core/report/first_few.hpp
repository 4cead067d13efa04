#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace warpbench {

/// Returns a view of the first `most` items, or of all of them if there are fewer.
template <class T>
std::span<const T> first_few(const std::vector<T>& items, std::size_t most) {
    return std::span(items).first(std::min(most, items.size()));
}

}  // namespace warpbench
