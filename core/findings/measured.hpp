#pragma once

#include "findings/heat.hpp"

namespace warpbench {

/// The findings that counters give, for the instructions of one section.
std::vector<Finding> find_in_counters(std::uint64_t block_threads, const Heat& heat, const SassCode* code);

/// Replaces the traced findings with the measured ones, but keeps the hazards. Only a trace sees addresses, so a
/// measured finding takes the advice of the traced one with its rule and place, and becomes a note if that one is a
/// note.
void replace_traced(std::vector<Finding>& findings, std::vector<Finding> measured);

/// Reports a grid that is too small to fill the GPU. `place` is where the kernel begins.
std::optional<Finding> find_small_grid(const Profile& profile, const Place& place);

}  // namespace warpbench
