#pragma once

#include "support/files.hpp"

#include <optional>
#include <span>
#include <vector>

namespace warpbench {

/// What the includes of a PyTorch extension's source need, besides PyTorch.
struct TorchIncludes {
    /// The folders of the project that supply a header which would otherwise be missing, such as `include`.
    std::vector<fs::path> guessed_folders{};
    /// Whether PyTorch is included only under a macro that a build must set, and no setup.py speaks of it.
    bool is_optional = true;
};

/// Returns nothing unless the source includes a header of torch, ATen or c10, directly or through headers that lie
/// beside it, in `folders` or in the usual folders of its project. Only the nearest headers are read, so that a project
/// with thousands costs no more than a small one. No preprocessor runs, so a branch that is not taken counts too.
std::optional<TorchIncludes> torch_includes_of(const fs::path& source, std::span<const fs::path> folders);

}  // namespace warpbench
