/// A project's baseline is a saved baseline with many sources. Here, a source's name is its path from the project's
/// top.
#pragma once

#include "check/saved_baseline.hpp"

#include <functional>
#include <map>
#include <set>

namespace warpbench {

/// The sources of a project, as far as a baseline needs them.
struct SourcesOfProject {
    fs::path root;
    std::set<std::string> names;  ///< All sources, including those that the filters leave out.
    std::function<bool(const std::string&)> is_taken_by_filters;
    std::function<bool(const std::string&)> is_excluded_by_settings;
    /// The .cu files that the filters take and the compile database lacks. A baseline lists them, so that only a new
    /// one counts as unchecked.
    std::vector<std::string> without_entry{};
};

class ProjectBaseline {
public:
    ProjectBaseline(SweepResults stored, const fs::path& baseline_file, SourcesOfProject sources);

    /// Returns a note if the sources were saved under other names, as they are when the baseline or the checkout has
    /// moved. Otherwise it is empty.
    const std::string& note() const { return note_; }
    const std::vector<Target>& targets() const { return targets_; }

    /// Whether a file was known to be no part of the build when the baseline was saved.
    bool lists_as_left_out(const std::string& name) const;

    /// Returns the points of one source, of which there may be none.
    SweepResults points_of(const std::string& name) const;

    /// Kernels that have moved into a new source from sources that are gone. `taken` points to their stored originals.
    struct MovedKernels {
        SweepPoint point;
        std::set<const SweptKernel*> taken;
    };
    /// Looks for a new source's kernels among those of the sources that are gone. Returns nothing if none is there.
    std::optional<MovedKernels> moved_into(const std::string& name, const Build& build) const;

    /// Counts the kernels of the sources that are gone and that the filters take, apart from those that have `moved`.
    std::vector<Unchecked> gone_kernels(const std::set<const SweptKernel*>& moved,
                                        std::span<const Target> chosen_targets) const;

private:
    SourcesOfProject sources_;
    std::map<std::string, std::vector<SweepPoint>> points_;
    std::vector<std::string> gone_;
    std::vector<Target> targets_;
    std::string note_;
};

/// Puts the points of a project's sources into a baseline, in their brief form and in a fixed order. It drops the
/// sources that are gone, and keeps those that the filters have left out.
Result<std::vector<std::string>> save_project_baseline(const fs::path& path, const SourcesOfProject& sources,
                                                       const std::map<std::string, std::vector<CheckedPoint>>& checked,
                                                       Coverage coverage);

}  // namespace warpbench
