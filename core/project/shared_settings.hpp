/// A warpbench.toml at the top of a project says once what holds for all the sources below it.
#pragma once

#include "project/project.hpp"

namespace warpbench {

constexpr std::string_view shared_settings_name = "warpbench.toml";

struct SharedBudget {
    Budget budget;
    std::vector<std::string> files{};  ///< the patterns of the sources that it is for; with none, it is for all
};

struct SharedSettings {
    fs::path path{};  ///< It is empty when there is no such file.
    std::vector<ConfigSpec> configs{};
    std::vector<SharedBudget> budgets{};
    std::vector<FindingId> ignored_rules{};
    std::optional<fs::path> compile_commands{};
    std::vector<std::string> excluded{};  ///< the patterns of the sources that are no part of the project

    /// Whether a source fits one of some patterns, which start at this file's folder.
    bool fits(const fs::path& source, std::span<const std::string> patterns) const;
};

/// A warpbench.toml that has a `source` key is one source's project file, and gives no shared settings.
Result<SharedSettings> parse_shared_settings(std::string_view text, const fs::path& path);

/// Reads the nearest file in `folder` or above it, up to the top of its repository.
Result<SharedSettings> load_shared_settings(const fs::path& folder);

/// Adds the nearest settings to a source's project. Their configs apply only if the project has none.
Result<Project> with_shared_settings(Project project, const fs::path& source);

}  // namespace warpbench
