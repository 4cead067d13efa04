#pragma once

#include "project/project.hpp"

namespace warpbench {

/// Sets the template instances in a project file's text. Its comments and layout stay. `seen` is the list as the caller
/// last read it. An instance that is in the text and not in `seen` was added by another writer, and is kept.
Result<std::string> with_instances(std::string text, const fs::path& path, const std::vector<std::string>& seen,
                                   std::vector<std::string> instances);

/// Sets the compile database in a project file's text. `database` has the meaning of `Project::compile_commands`.
Result<std::string> with_compile_commands(std::string text, const fs::path& path,
                                          const std::optional<fs::path>& database);

/// Adds a rule to those that a project file's text ignores.
Result<std::string> with_ignored_rule(std::string text, const fs::path& path, FindingId rule);

}  // namespace warpbench
