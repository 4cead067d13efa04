#pragma once

#include "support/files.hpp"

#include <nlohmann/json.hpp>

#include <functional>

namespace warpbench {

/// Reads one of Warpbench's own JSON files. A file with a higher version than `version` is refused.
Result<nlohmann::json> read_versioned_json(const fs::path& path, int version);

using VersionedJsonEdit = std::function<Result<>(nlohmann::json& object)>;

/// Changes such a file under its lock. `edit` gets an empty object when there is no file yet.
Result<> update_versioned_json(const fs::path& path, int version, const VersionedJsonEdit& edit);

/// Stamps `object` with `version` and writes it, creating the folder. It is for a file that has only one writer.
Result<> write_versioned_json(const fs::path& path, int version, nlohmann::json object);

}  // namespace warpbench
