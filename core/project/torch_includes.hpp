#pragma once

#include "support/files.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace warpbench {

enum class TorchUse : std::uint8_t {
    none,
    optional,  ///< only under a macro that a build must set, and no setup.py speaks of PyTorch
    required,
};

/// What the includes of a source need, if it is part of a PyTorch extension.
struct TorchIncludes {
    TorchUse use = TorchUse::none;
    /// The folders of the extension that supply a header which would otherwise be missing, such as `include`.
    std::vector<fs::path> guessed_folders{};
};

/// Tells whether the source includes a header of torch, ATen or c10, directly or through headers that lie beside it, in
/// `folders` or in the usual folders of an extension. Only the nearest headers are read, so that a project with
/// thousands costs no more than a small one. No preprocessor runs.
TorchIncludes torch_includes_of(const fs::path& source, std::span<const fs::path> folders);

}  // namespace warpbench
