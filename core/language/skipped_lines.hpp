#pragma once

#include "language/code_places.hpp"

namespace warpbench {

/// Keeps those of the branches that clang skips in `text` which nvcc skips as well. The two compilers have the same
/// macros, apart from those that name the compiler, so a branch that depends on one of these is dropped.
std::vector<TextRange> skipped_by_nvcc_too(std::string_view text, std::vector<TextRange> skipped);

/// Returns the lines on which `word` stands where clang sees no use of it: in a skipped branch, or in a macro's body.
std::vector<int> unseen_uses(std::string_view text, std::string_view word, std::span<const TextRange> skipped);

}  // namespace warpbench
