#pragma once

#include "project/project.hpp"

#include <span>
#include <string>

/// Gives the source of a PyTorch extension the installed PyTorch, where no build says which to use.
namespace warpbench {

/// Whether these flags, or the environment's include path, supply PyTorch's headers already.
bool flags_supply_torch(std::span<const std::string> flags, const fs::path& folder);

/// For a source of a PyTorch extension that has no entry in any database, adds an entry with the flags that it seems to
/// need and a note about them, or a note that no PyTorch was found. Any other source is left as it is.
void assume_torch_flags(ImportedConfig& imported, const Project& project, const fs::path& source);

/// Makes the entries of a build.ninja work with what is installed now. If the PyTorch that they name is gone, another
/// takes its place, with a note.
void fit_to_installed_torch(ImportedConfig& imported);

}  // namespace warpbench
