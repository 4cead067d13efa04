#pragma once

#include "model/profile.hpp"
#include "model/sweep.hpp"
#include "support/files.hpp"

#include <functional>
#include <span>

/// Changes a results file. The points, kernels and profiles that an edit leaves alone are written back as they were
/// read, with any fields of a later release, and so are the file's other keys.
namespace warpbench {

/// All that this release reads of a results file.
struct StoredResults {
    SweepResults sweep{};
    std::vector<Profile> profiles{};  ///< the oldest first

    /// Adds profiles, in place of any that they make obsolete. `source` is recorded only if the file has no sweep yet.
    void add_profiles(const std::string& source, std::span<const Profile> added);
    /// Replaces the sweep. Fails if that would replace a check's baseline with something that is not a baseline.
    Result<> replace_sweep(const SweepResults& results, const fs::path& path);
};

Result<StoredResults> parse_stored_results(std::string_view text, const fs::path& path);

using ResultsEdit = std::function<Result<>(StoredResults&)>;

/// Returns a results file's text after an edit. Empty text starts a new file.
Result<std::string> edited_results(std::string_view text, const fs::path& path, const ResultsEdit& edit);

/// Edits a results file under its lock, and creates it if need be. A file that is damaged, newer or no results file is
/// refused.
Result<> update_results_file(const fs::path& path, const ResultsEdit& edit, Durability durability = Durability::synced);
/// Fails if that update would fail now, and writes nothing.
Result<> try_results_update(const fs::path& path, const ResultsEdit& edit);

Result<> add_profiles(const fs::path& path, const std::string& source, std::span<const Profile> added);

/// A check's baseline is stored as a sweep of this name.
constexpr std::string_view baseline_sweep_name = "baseline";
bool is_saved_baseline(const SweepResults& results);

/// Fails when `path` is a results file, a project file or the settings, which no output of another kind may replace.
Result<> check_is_no_stored_file(const fs::path& path);

}  // namespace warpbench
