#pragma once

#include "project/project.hpp"

#include <span>
#include <string>

/// Gives the source of a PyTorch extension the installed PyTorch, where no build says which to use.
namespace warpbench {

/// Whether these flags, or the environment's include path, supply PyTorch's headers already.
bool flags_supply_torch(std::span<const std::string> flags, const fs::path& folder);

/// For a source that has no entry in any database and includes PyTorch's headers, adds an entry with the flags of
/// `cpp_extension` and a note about it, or a note that no PyTorch was found. Any other source is left as it is.
void assume_torch_flags(ImportedConfig& imported, const Project& project, const fs::path& source);

/// Puts the installed PyTorch in the place of one that the entries name and that is gone, with a note.
void replace_missing_torch(ImportedConfig& imported);

}  // namespace warpbench
