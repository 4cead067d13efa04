#pragma once

#include "project/project.hpp"
#include "user/settings.hpp"

namespace warpbench {

/// Fails with `untrusted` if a config could run a program of its author's choosing, unless the user trusts the folder
/// that the setting comes from. That is the folder of the project file or of the compile database.
Result<> check_trust(const Project& project, const ConfigSpec& config, const ToolkitSet& toolkits,
                     const Settings& settings);

/// Adds the folder of the project's configs to the trusted ones, and that of its compile database if this needs trust.
Result<> trust_folder_of(const Project& project);

}  // namespace warpbench
