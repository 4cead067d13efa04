#pragma once

#include "diff/flow_model.hpp"

namespace warpbench {

/// The relations are listed from the closest to the furthest.
enum class Relation : std::uint8_t { same_text, renamed, reordered, undecided, different };

/// How two sections are related, by what can be proved. `undecided` means that they match as far as the models go,
/// and that one of the models has a doubt.
Relation relate(const FlowModel& a, const FlowModel& b, std::uint32_t register_count);

}  // namespace warpbench
