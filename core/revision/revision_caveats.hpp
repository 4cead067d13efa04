#pragma once

#include "revision/revision.hpp"

namespace warpbench {

/// Says what a comparison of two revisions cannot show, or shows unasked: a change to the build system or to the origin
/// of a generated file, and commits that only A has. A null revision stands for the working tree.
Result<std::vector<std::string>> revision_caveats(Revision* a, Revision* b, const std::set<fs::path>& generated_files,
                                                  const std::stop_token& stop = {});

/// Returns those of `paths` that differ between two sides, of which one may be null.
Result<std::vector<fs::path>> files_that_differ(Revision* a, Revision* b, std::span<const fs::path> paths,
                                                const std::stop_token& stop = {});

}  // namespace warpbench
