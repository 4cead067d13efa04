#pragma once

#include "report/digest/digest.hpp"

#include <set>

namespace warpbench {

/// Kernels that only A has in one file, and only B in another.
struct KernelMove {
    std::size_t from = 0;  ///< an index into the files
    std::size_t to = 0;
    std::set<std::string> stable_names{};
};

/// Many sources may have a static kernel of one name, so the files that have the most in common are paired first.
std::vector<KernelMove> find_moves(std::span<const FileDigest> files);

/// Puts the pairs of a move in the place of its lone kernels. A new file that is mostly a deleted one has moved.
void apply_move(const KernelMove& move, std::vector<PairDigest> pairs, std::span<FileDigest> files);

}  // namespace warpbench
