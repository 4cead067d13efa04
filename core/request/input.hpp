#pragma once

#include "compile/compiled_file.hpp"
#include "project/project.hpp"

#include <memory>

namespace warpbench {

/// A file with all that the disk says about how to build it.
struct Input {
    Snapshot snapshot;
    Project project;
    /// The table of contents of a compiled file. It is null for a source.
    std::shared_ptr<const CompiledFile> compiled{};
    /// This is set only when the snapshot is the includer of a header. It lists that header, and then the headers that
    /// it includes. `project` is then the header's, and a build has only the kernels of these files.
    std::vector<fs::path> wanted_headers{};

    /// The file that the user has named, which is the one that project files and results speak of.
    const fs::path& named_file() const { return wanted_headers.empty() ? snapshot.path : wanted_headers.front(); }
};

/// Finds a CUDA source's flags in its compile database, or lists the parts of a compiled file. Either can take seconds,
/// and neither reads the snapshot's text, so the window does this once and not for each edit.
Result<Input> look_up(Snapshot snapshot, Project project, const ToolkitSet& toolkits, const std::stop_token& stop = {});

}  // namespace warpbench
