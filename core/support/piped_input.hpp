#pragma once

#include "support/files.hpp"

namespace warpbench {

/// Reads a text that the user has named on the command line. It may be a file, a pipe such as `<(make)`, or `-` for
/// standard input. It can wait for a pipe's writer for ever, so do not call it from the window, or with a path that
/// was read from a file.
Result<DecodedText> read_file_or_pipe(const fs::path& path, std::uint64_t max_bytes);

}  // namespace warpbench
