#pragma once

#include "model/profile.hpp"
#include "support/files.hpp"

#include <span>

/// Reads and writes the list `profiles` of a results file.
namespace warpbench {

/// Writes one entry of that list as JSON text.
std::string profile_record(const Profile& profile);

/// Returns a results file's profiles, the oldest first.
Result<std::vector<Profile>> parse_profiles(std::string_view text, const fs::path& path);
Result<std::vector<Profile>> load_profiles(const fs::path& path);

/// Returns `text` with profiles added, in place of any that they make obsolete. Empty text starts a file for `source`.
Result<std::string> with_profiles(std::string_view text, const fs::path& path, const std::string& source,
                                  std::span<const Profile> added);
/// Adds profiles to a file, which is created if need be. An existing file that is not a results file is refused.
Result<> add_profiles(const fs::path& path, const std::string& source, std::span<const Profile> added);

/// Returns where a source's profiles are looked for: NAME.results.json, beside it.
fs::path profiles_path_for(const fs::path& source);

}  // namespace warpbench
