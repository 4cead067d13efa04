#pragma once

#include "model/sweep.hpp"
#include "support/files.hpp"

/// One baseline can hold several sources. These functions tell which points are whose.
namespace warpbench {

/// Returns the name by which a baseline knows a source, which is the same in every checkout. It is the source's path
/// from the baseline's folder. If the baseline lies outside the source's git checkout, it is the path from the top of
/// the checkout.
std::string source_name_in_baseline(const fs::path& source, const fs::path& baseline_file);

/// The points that a baseline has for a source.
struct SavedSource {
    std::string name;       ///< The `source` of those points.
    bool is_stale = false;  ///< The name is not the source's own, and no other file has it any more.
};

/// Finds the points that `file` is checked against. A baseline of one source serves any file, so that a source can be
/// renamed or compared with another. A baseline of several sources must have this one.
std::optional<SavedSource> find_saved_source(const SweepResults& baseline, const fs::path& file,
                                             const fs::path& baseline_file);

/// A baseline with only the points that one source is checked against.
struct BaselineOfSource {
    SweepResults results;
    /// Names the source that the points were saved for. It is empty if that is this source.
    std::string note{};
};

/// Reads the points of `file`, which is a source, a compiled file or a project file.
Result<BaselineOfSource> load_baseline_of(const fs::path& file, const fs::path& baseline_file);

}  // namespace warpbench
