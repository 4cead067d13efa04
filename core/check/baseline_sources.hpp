#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

/// One baseline can hold several sources. These functions tell which points are whose.
namespace warpbench {

/// Returns the name by which a baseline knows a source, which is the same in every checkout: the source's path from the
/// baseline's folder or, for a baseline outside the source's git checkout, from the top of that.
std::string source_name_in_baseline(const fs::path& source, const fs::path& baseline_file);

/// The points that a baseline has for a source.
struct SavedSource {
    std::string name;       ///< their `source`
    bool is_stale = false;  ///< The name is not the source's own, and no other file has it any more.
};

/// A baseline of one source serves any file, so that a source can be renamed, or held against another. One of several
/// sources must have this one.
std::optional<SavedSource> find_saved_source(const SweepResults& baseline, const fs::path& file,
                                             const fs::path& baseline_file);

/// A baseline with only the points that one source is held against.
struct BaselineOfSource {
    SweepResults results;
    /// It says whose points they are, unless they were saved under this source's own name.
    std::string note{};
};

/// Reads the points of `file`, which is a source, a compiled file or a project file.
Result<BaselineOfSource> load_baseline_of(const fs::path& file, const fs::path& baseline_file);

}  // namespace warpbench
