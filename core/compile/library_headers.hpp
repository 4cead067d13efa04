#pragma once

#include "compile/flags/effective_flags.hpp"
#include "toolchain/toolkit.hpp"

namespace warpbench {

/// A folder on the include path that holds a CUDA toolkit's own headers.
struct ToolkitFolder {
    fs::path path;
    std::string release;
};

/// Returns the CUDA release of a toolkit's include folder, or of the cccl folder in it. It is empty for any other
/// folder.
std::string release_of_include_folder(const fs::path& folder);

/// Changes the flags so that the chosen toolkit's headers are found first. Each folder of another CUDA release moves to
/// the end of the search, with a note, and the header packages that were installed for this toolkit are added. Returns
/// the folders of other releases, whether the flags, the environment or the system put them on the path.
std::vector<ToolkitFolder> prefer_own_headers(EffectiveFlags& effective, const Toolkit& toolkit);

/// Returns the effective flags of a config, after `prefer_own_headers`.
Result<std::vector<Flag>> flags_with_own_headers(const Config& config, const fs::path& source, const Toolkit& toolkit);

/// Warns if any of `headers` came from a folder of another CUDA release, with one warning for each package. A
/// preprocessor that fails lists no headers, so the files that `diagnostics` name are then used instead.
std::vector<Diagnostic> foreign_header_warnings(std::span<const ToolkitFolder> foreign,
                                                std::span<const std::string> headers,
                                                std::span<const Diagnostic> diagnostics, const Toolkit& toolkit);

/// Says how to get a header that an error reports as missing.
void add_remedy_for_missing_header(Diagnostic& diagnostic, const Toolkit& toolkit);

}  // namespace warpbench
