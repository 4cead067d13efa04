#pragma once

#include "model/measurement.hpp"
#include "project/config_spec.hpp"
#include "toolchain/toolkit.hpp"

namespace warpbench {

/// Returns `wanted` if it is among `choices`, or else the nearest one below it, or else the lowest.
Target nearest_target(std::vector<Target> choices, Target wanted);

/// Returns the nearest target to the GPU's, or to sm_90 when there is no GPU.
Target best_target(std::vector<Target> choices, const std::optional<Gpu>& gpu);

/// Returns the targets that a config asks for, without those that the toolkit lacks unless it lacks them all. A config
/// that asks for none may have any of the toolkit's.
std::vector<Target> target_choices(const ConfigSpec& spec, const fs::path& source_folder, const Toolkit& toolkit);

}  // namespace warpbench
