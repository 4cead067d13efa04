#pragma once

#include "findings/heat.hpp"

namespace warpbench {

/// The findings that counters give, for the instructions of one section.
std::vector<Finding> find_in_counters(std::uint64_t block_threads, const Heat& heat, const SassCode* code);

/// Puts measured findings in the place of the traced ones that counters give. Only a trace sees addresses, so each
/// keeps its twin's advice, and stays a note if its twin is one.
void replace_traced(std::vector<Finding>& findings, std::vector<Finding> measured);

/// Reports a grid that is too small to fill the GPU. `place` is where the kernel begins.
std::optional<Finding> find_small_grid(const Profile& profile, const Place& place);

}  // namespace warpbench
