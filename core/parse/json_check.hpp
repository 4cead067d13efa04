#pragma once

#include "support/files.hpp"

namespace warpbench {

/// Whether to refuse repeated keys, and objects with very many keys. Neither does harm if the file is never written
/// back and its objects are loaded without their order.
enum class JsonKeys : std::uint8_t { checked, unchecked };

/// Checks that `text` is JSON that is safe to load. The error names `path` and the line.
Result<> check_json(std::string_view text, const fs::path& path, JsonKeys keys = JsonKeys::checked);

}  // namespace warpbench
