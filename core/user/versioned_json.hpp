#pragma once

#include "support/files.hpp"

#include <nlohmann/json.hpp>

namespace warpbench {

/// Reads one of Warpbench's own JSON files. A file that is newer than `version` is refused, with a message that says
/// so.
Result<nlohmann::json> read_versioned_json(const fs::path& path, int version);

/// Stamps `object` with `version` and writes it, creating the folder.
Result<> write_versioned_json(const fs::path& path, int version, nlohmann::json object);

}  // namespace warpbench
