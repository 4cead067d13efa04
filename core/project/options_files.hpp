#pragma once

#include "support/files.hpp"

#include <vector>

namespace warpbench {

/// Returns the options files that a project file's configs name, whether or not they exist. Reading the project expands
/// them, so it must be read again when one of them changes.
std::vector<fs::path> options_files_of_project(const fs::path& project_file);

}  // namespace warpbench
