#pragma once

#include "project/compile_database.hpp"
#include "project/shared_settings.hpp"
#include "request/resolve.hpp"

namespace warpbench {

/// One of several parts of a project. A source's part follows from its path alone, so a new file moves no other.
struct Shard {
    std::uint32_t number = 1;  ///< counted from 1
    std::uint32_t count = 1;

    /// Reads "2/4".
    static Result<Shard> parse(std::string_view text);
};

/// Chooses sources by their paths from the top of the project. See `path_fits` for the patterns.
struct SourceFilter {
    std::vector<std::string> files{};
    std::vector<std::string> excluded{};
    std::optional<Shard> shard{};

    bool is_set() const { return !files.empty() || !excluded.empty() || shard; }
    bool takes(const std::string& name) const;
};

struct ProjectSource {
    std::string name;  ///< its path from the top
    fs::path path;
    std::vector<CompileCommand> commands{};  ///< its entries in the project's database, if there is one
};

/// A folder or a compile database, with the CUDA sources that it stands for.
struct WholeProject {
    fs::path root{};
    fs::path database{};  ///< When this is empty, the sources were found in the folders, and each looks for its own.
    std::optional<fs::path> named_database{};  ///< what the user has chosen, as `Project::compile_commands` has it
    SharedSettings settings{};
    SourceFilter filter{};
    std::vector<ProjectSource> sources{};  ///< all of them in the order of their names, whatever the filter takes

    /// A database that was passed over because it has none of the project's sources, as after a checkout has moved.
    fs::path database_of_other_sources{};
    std::vector<fs::path> files_without_entry{};  ///< the .cu files that the database does not have
    std::vector<fs::path> nested_repositories{};  ///< those that hold .cu files and were not searched

    /// Returns the sources that the filter takes.
    std::vector<ProjectSource> taken_sources() const;
    /// Makes a source of a file that is not on disk. It borrows the flags of the nearest one that is.
    ProjectSource source_like_its_neighbours(const fs::path& path) const;
};

/// Whether a path that the user has named is a folder, a compile database or a project's warpbench.toml.
bool is_whole_project(const fs::path& path);

/// Lists a project's sources. `named_database` is unset to look for one, and empty to use none.
Result<WholeProject> open_whole_project(const fs::path& path, const std::optional<fs::path>& named_database = {},
                                        SourceFilter filter = {}, const std::stop_token& stop = {});

/// Does what `open_source` and `look_up` do, without reading the database again. A file that is not on disk gets no
/// text.
Result<Input> look_up_source(const WholeProject& project, const ProjectSource& source, const ToolkitSet& toolkits,
                             const std::stop_token& stop = {});

/// Remembers the user's yes for each folder whose flags need it. The settings must then be loaded again.
Result<> trust_whole_project(const WholeProject& project, const Choices& choices, MachineSetup machine,
                             const std::stop_token& stop = {});

}  // namespace warpbench
