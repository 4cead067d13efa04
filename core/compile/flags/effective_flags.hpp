#pragma once

#include "compile/flags/flags.hpp"
#include "model/diagnostic.hpp"

namespace warpbench {

/// What a build really passes to nvcc, and a note for each way in which that differs from the config.
struct EffectiveFlags {
    std::vector<Flag> flags;
    std::vector<Diagnostic> notes;
    std::vector<fs::path> options_files;  ///< those that the flags were read from
};

/// Adds the target, the defines, NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS and -lineinfo, and drops what has no effect.
Result<EffectiveFlags> effective_flags(const Config& config, const fs::path& source_folder);

}  // namespace warpbench
