#pragma once

#include "model/profile.hpp"
#include "support/files.hpp"

#include <span>

/// The `profiles` of a results file.
namespace warpbench {

/// One entry of that list.
std::string profile_record(const Profile& profile);

/// The oldest first.
Result<std::vector<Profile>> parse_profiles(std::string_view text, const fs::path& path);
Result<std::vector<Profile>> load_profiles(const fs::path& path);

/// `text` with these added, in place of any that they make obsolete. Empty text starts a file for `source`.
Result<std::string> with_profiles(std::string_view text, const fs::path& path, const std::string& source,
                                  std::span<const Profile> added);
/// The same for a file. One that is there and is no results file is refused.
Result<> add_profiles(const fs::path& path, const std::string& source, std::span<const Profile> added);

/// Where a source's profiles are looked for: NAME.results.json, beside it.
fs::path profiles_path_for(const fs::path& source);

}  // namespace warpbench
