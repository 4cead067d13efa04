#pragma once

#include "support/files.hpp"

#include <nlohmann/json.hpp>

namespace warpbench {

/// Reads one of Warpbench's own JSON files. One of a newer version than `version` is refused by name.
Result<nlohmann::json> read_versioned_json(const fs::path& path, int version);

/// Stamps `object` with `version` and writes it, creating the folder.
Result<> write_versioned_json(const fs::path& path, int version, nlohmann::json object);

}  // namespace warpbench
