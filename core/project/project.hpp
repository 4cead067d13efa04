#pragma once

#include "launch/launch_spec.hpp"
#include "model/budget.hpp"
#include "model/config.hpp"
#include "model/diagnostic.hpp"
#include "model/finding.hpp"
#include "model/sweep.hpp"
#include "project/config_spec.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpbench {

constexpr int project_format_version = 1;
constexpr std::string_view project_suffix = ".warpbench.toml";

/// One way in which a build system compiles a file.
struct DatabaseEntry {
    ConfigSpec config{};
    std::vector<DroppedFlag> dropped{};
    std::vector<Target> targets{};  ///< those that its flags name
    /// What tells it from the file's other entries, such as "-DTILE=8 -arch=sm_80". A lone one has none.
    std::string distinction{};

    bool operator==(const DatabaseEntry&) const = default;
};

/// What a compile database says of a source.
struct ImportedConfig {
    fs::path database{};
    /// The file whose entries these are: the source, or a file that includes it. It is empty if neither has an entry.
    fs::path file{};
    /// The entries that differ in what they compile, in the order of the database. A source of a PyTorch extension
    /// that no database has gets one entry with PyTorch's usual flags, and `file` stays empty.
    std::vector<DatabaseEntry> entries{};
    std::size_t in_use = 0;  ///< an index of `entries`, which a request sets for its target
    std::string problem{};   ///< why a database that was found, or an entry of it, could not be used
    std::string absence{};   ///< says that the source has a build system and no entry, and what to do
    /// If no build names a PyTorch that exists, this says which one was used instead, or that none was found.
    std::optional<Diagnostic> torch_note{};

    /// Returns an empty entry when there is none.
    const DatabaseEntry& entry_in_use() const;
    bool operator==(const ImportedConfig&) const = default;
};

/// The contents of NAME.warpbench.toml.
struct Project {
    fs::path path{};
    fs::path source{};
    Parameters parameters{};
    /// The expressions that `parameters` was worked out from, in the order of the file.
    ParameterExpressions parameter_expressions{};
    std::vector<ConfigSpec> configs{};
    std::vector<LaunchSpec> launches{};
    std::vector<SweepSpec> sweeps{};
    std::vector<Budget> budgets{};
    std::vector<std::string> instances{};
    std::vector<FindingId> ignored_rules{};  ///< Their findings are silenced.
    /// The compile database. When this is unset, one is looked for near the source. An empty path means to use none.
    std::optional<fs::path> compile_commands{};
    fs::path shared_configs_file{};  ///< the warpbench.toml that `configs` are from, if they are not this file's own
    ImportedConfig imported{};       ///< not read with the file: see `import_config`

    /// The file that `configs` are written in.
    const fs::path& configs_file() const { return shared_configs_file.empty() ? path : shared_configs_file; }

    /// Returns a config laid over the entry in use. An empty name means `[config.default]`, which need not exist.
    Result<ConfigSpec> config(std::string_view name) const;
    /// Returns a config laid over the given entry.
    Result<ConfigSpec> config(std::string_view name, const DatabaseEntry& entry) const;
    Result<const LaunchSpec*> launch(std::string_view name) const;
    Result<const SweepSpec*> sweep(std::string_view name) const;
    /// Whether setting a parameter of this name would do anything.
    bool uses(std::string_view parameter) const;
    /// Returns the project's parameters, with `assignments` such as "N=1024" applied. `defines` are those that the code
    /// is compiled with. Each that is a number counts as a parameter, and overrides the project's of that name.
    Result<Parameters> parameters_with(std::span<const std::string> assignments, const Defines& defines = {}) const;
};

/// Returns the project with these parameters changed or added.
Result<Project> with_parameters(Project project, const ParameterExpressions& changes);

/// `path` names the file in errors and anchors relative paths.
Result<Project> parse_project(std::string_view text, const fs::path& path);
Result<Project> load_project(const fs::path& path);

bool is_project_file(const fs::path& path);
/// Returns the path of a source's project file, whether or not that exists.
fs::path project_path_for(const fs::path& source);

}  // namespace warpbench
