#pragma once

#include "model/build.hpp"
#include "project/project.hpp"
#include "toolchain/toolkit.hpp"

namespace warpbench {

/// The GPU's target, or the nearest below it among `choices`. With no GPU it aims for sm_90.
Target best_target(std::vector<Target> choices, const std::optional<Gpu>& gpu);

/// Those that a config asks for, as far as the toolkit has any of them, or else all the toolkit's.
std::vector<Target> target_choices(const ConfigSpec& spec, const fs::path& source_folder, const Toolkit& toolkit);

/// Where the flags come from, and what was left out of them and why.
std::vector<Diagnostic> config_notes(const Project& project, const ConfigSpec& spec);

}  // namespace warpbench
