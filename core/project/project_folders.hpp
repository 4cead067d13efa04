/// What the folders of a user's project are, going by what they hold.
#pragma once

#include "support/files.hpp"

#include <string_view>

namespace warpbench {

/// The most files and folders that a walk through a project looks at.
constexpr std::size_t most_entries_searched = 2'000'000;

/// Whether a folder is the top of a git repository, a submodule or a second working tree.
bool is_top_of_repository(const fs::path& folder);

/// Whether a build system writes into this folder, which holds no sources of its own.
bool holds_build_output(const fs::path& folder);

/// Whether a path from a project's top fits a pattern. `*` and `?` are wildcards, and a `*` passes over slashes. A
/// pattern that fits a folder fits all that is in it, and one with no slash may fit any part of the path.
bool path_fits(std::string_view name, std::string_view pattern);

}  // namespace warpbench
