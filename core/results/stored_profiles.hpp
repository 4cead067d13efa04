#pragma once

#include "model/profile.hpp"
#include "support/files.hpp"

/// Reads the list `profiles` of a results file. `results_update.hpp` adds to it.
namespace warpbench {

/// Writes one entry of that list as JSON text.
std::string profile_record(const Profile& profile);

/// Returns a results file's profiles, the oldest first.
Result<std::vector<Profile>> parse_profiles(std::string_view text, const fs::path& path);
Result<std::vector<Profile>> load_profiles(const fs::path& path);

/// Returns where a source's profiles are looked for: NAME.results.json, beside it.
fs::path profiles_path_for(const fs::path& source);

}  // namespace warpbench
