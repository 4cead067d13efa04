#pragma once

#include "support/files.hpp"

namespace warpbench {

/// Checks that `text` is JSON that is safe to load. The error names `path` and the line.
Result<> check_json(std::string_view text, const fs::path& path);

}  // namespace warpbench
