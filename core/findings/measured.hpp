#pragma once

#include "findings/heat.hpp"

namespace warpbench {

/// The findings that counters give, for the instructions of one section.
std::vector<Finding> find_in_counters(const Profile& profile, const Heat& heat, const SassCode* code);

/// Reports a grid that is too small to fill the GPU. `place` is where the kernel begins.
std::optional<Finding> find_small_grid(const Profile& profile, const Place& place);

}  // namespace warpbench
