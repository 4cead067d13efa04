/// A source at a revision is a snapshot at today's path, with the revision's texts in place of the files that differ.
/// So today's flags find the revision's headers, and `__FILE__` is the same on both sides.
#pragma once

#include "compile/compile.hpp"
#include "request/resolve.hpp"
#include "revision/revision.hpp"

namespace warpbench {

struct SourceAtRevision {
    /// It has just the files that differ from those on disk and that the preprocessor asks for.
    Snapshot snapshot;
    /// When this is false, the preprocessor stopped at an error, and there is no telling what else it would read.
    bool is_complete = true;
    /// The files that the source reads and that git does not have. The working tree's copies are used for them.
    std::set<fs::path> generated_files{};
};

/// Returns nothing if the revision does not have the request's source. The request's own texts play no part.
Result<std::optional<SourceAtRevision>> source_at(Revision& revision, const Request& today,
                                                  const CompileOptions& options, const std::stop_token& stop = {});

/// Works like `source_at`, but follows a rename, and fails if the revision lacks the source.
Result<SourceAtRevision> named_source_at(Revision& revision, const Request& today, const CompileOptions& options,
                                         const std::stop_token& stop = {});

/// Names a side that is a revision, or with null the working tree.
std::string revision_label(const Revision* revision);

}  // namespace warpbench
