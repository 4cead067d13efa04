#pragma once

#include "support/files.hpp"

namespace warpbench {

/// Reads a text that the user has named on the command line. It may be a file, a pipe such as `<(make)`, or `-` for
/// standard input. It waits for a pipe's writer, so it is not for the window, nor for a path that a file names.
Result<DecodedText> read_file_or_pipe(const fs::path& path, std::uint64_t max_bytes);

}  // namespace warpbench
