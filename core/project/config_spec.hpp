#pragma once

#include "compile/flags/imported_command.hpp"

namespace warpbench {

/// A config as a project file or the command line has it: whatever it leaves out comes from the defaults.
struct ConfigSpec {
    std::string name{};
    std::string toolkit{};  ///< a version or an absolute folder; empty for the preferred one
    std::optional<Target> target{};
    std::vector<std::string> flags{};  ///< with options files expanded and paths made absolute
    Defines defines{};
    std::vector<DroppedFlag> dropped{};  ///< of a whole command that was given for the flags

    bool operator==(const ConfigSpec&) const = default;
};

/// Makes a config from flags, or from a whole nvcc command, as the user typed them in `folder`.
Result<ConfigSpec> typed_config(std::string_view text, const fs::path& folder);

/// Applies the user's choices to a config. The flags of `overrides` are added after the config's, and its toolkit,
/// target and defines replace the config's.
ConfigSpec override_config(ConfigSpec config, const ConfigSpec& overrides, const fs::path& source_folder);

/// Returns the target that a config names, or else those of -arch and -gencode in its flags.
std::vector<Target> requested_targets(const ConfigSpec& spec, const fs::path& source_folder);

}  // namespace warpbench
