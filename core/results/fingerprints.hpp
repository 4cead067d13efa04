#pragma once

#include "model/snapshot.hpp"
#include "model/sweep.hpp"
#include "project/project.hpp"

/// What a stored result remembers of how it was made, so that it can be shown as out of date.
namespace warpbench {

/// Returns a config's flags and defines as they would be typed. Paths in `folder` become relative to it.
std::string flags_text(const ConfigSpec& config, const fs::path& folder = {});

/// The same for the project's config of that name. It is empty when there is no such config.
std::string config_flags_text(const Project& project, std::string_view config);

/// Returns a `flags_text` without the flags that hold a path, since those differ from one checkout to the next.
std::string flags_without_paths(const std::string& flags);

/// This hash changes with the text of a source and of the headers that it read, but not with their line ends or folder.
std::string source_hash(const Snapshot& snapshot, std::span<const fs::path> headers);

/// This hash changes with a launch and with the parameters that it uses, apart from those that `at` sweeps.
std::string launch_hash(const LaunchSpec& launch, const Parameters& parameters, const Coordinates& at);

/// Whether the point was made from this source, and with a config and launches that the project still has.
bool is_current(const SweepPoint& point, std::string_view current_source_hash, const Project& project,
                std::span<const std::string> assignments = {});

}  // namespace warpbench
