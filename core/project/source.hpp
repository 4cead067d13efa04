#pragma once

#include "model/snapshot.hpp"
#include "project/project.hpp"

namespace warpbench {

/// Whether a file is a compiler's log, going by its name or else by what it holds. An old text cubin counts as one.
bool is_log_file(const fs::path& path);

/// Whether a file starts as a cubin, fatbin, object, library, program or capture does.
bool is_compiled_file(const fs::path& path);

/// Reads a source, or makes the snapshot of a compiled file, which has no text.
Result<Snapshot> load_snapshot(const fs::path& path);

/// Adds the settings of a warpbench.toml above the source, and for a capture its own launch.
Result<Project> with_what_the_source_adds(Project own, const fs::path& source);

/// Reads the project file beside a source. When there is none, it starts from an empty project with that path.
/// This and `open_source` call `with_what_the_source_adds`.
Result<Project> load_project_beside(const fs::path& source);

struct OpenedSource {
    Snapshot snapshot;
    Project project;
};

/// Opens a source with the project file beside it, or a project file with its source.
Result<OpenedSource> open_source(const fs::path& path);

}  // namespace warpbench
