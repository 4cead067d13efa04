#pragma once

#include "project/compile_database.hpp"
#include "project/project.hpp"
#include "toolchain/discovery.hpp"

#include <stop_token>

namespace warpbench {

/// Takes the flags of `source` from the database that the project names, or else from the nearest that has it. A header
/// takes those of a file that includes it. A database that was named and cannot be used is an error. One that was only
/// found and cannot be used is reported in `ImportedConfig::problem`. A source that no database has and that includes
/// PyTorch's headers gets the flags of the installed PyTorch.
Result<ImportedConfig> import_config(const Project& project, const fs::path& source, const ToolkitSet& toolkits,
                                     const std::stop_token& stop = {});

/// Reads the entries of the file that `first` is for. Where nvcc has one, those of other compilers are left out: a tool
/// that watches a build also records the host compiler that nvcc starts.
Result<ImportedConfig> import_entries(const fs::path& database, const CompileCommand& first,
                                      std::span<const CompileCommand> commands, const ToolkitSet& toolkits);

}  // namespace warpbench
