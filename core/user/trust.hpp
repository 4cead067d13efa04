#pragma once

#include "project/project.hpp"
#include "user/settings.hpp"

namespace warpbench {

/// Fails with `untrusted` when a project's config could run a program of its author's choosing and the user has not
/// said yes for the folder of the file that asks: the project file, or the compile database.
Result<> check_trust(const Project& project, const ConfigSpec& config, const ToolkitSet& toolkits,
                     const Settings& settings);

/// Remembers the user's yes.
Result<> trust_folder_of(const Project& project);

}  // namespace warpbench
