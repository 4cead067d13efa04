#pragma once

#include "revision/revision.hpp"

namespace warpbench {

/// Returns warnings about a comparison of two revisions. It cannot show changes to the build system or to generated
/// files, and it shows in reverse the commits that only A has. A null revision stands for the working tree.
Result<std::vector<std::string>> revision_caveats(Revision* a, Revision* b, const std::set<fs::path>& generated_files,
                                                  const std::stop_token& stop = {});

/// Returns those of `paths` that differ between two sides, of which one may be null.
Result<std::vector<fs::path>> files_that_differ(Revision* a, Revision* b, std::span<const fs::path> paths,
                                                const std::stop_token& stop = {});

}  // namespace warpbench
