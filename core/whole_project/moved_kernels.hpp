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

/// Finds the kernels that have moved between files. Many sources may have a static kernel of one name, so the files
/// that have the most kernels in common are paired first.
std::vector<KernelMove> find_moves(std::span<const FileDigest> files);

/// Replaces the moved kernels, which were listed as being on one side only, with their compared `pairs`. An added file
/// is marked as moved if at least half of its kernels, and of a deleted file's, are in these pairs.
void apply_move(const KernelMove& move, std::vector<PairDigest> pairs, std::span<FileDigest> files);

}  // namespace warpbench
