#pragma once

#include "report/digest/digest.hpp"

namespace warpbench {

/// What one rule finds on one line, in all the kernels and files that have that line.
struct LineFinding {
    Finding finding;  ///< as the kernel in which it ranks highest has it
    std::vector<const KernelDigest*> kernels;
    const FileDigest* file = nullptr;  ///< that of the first kernel
};

/// Returns a digest's findings; for a comparison, only the new ones. The most important line comes first, and the
/// findings of a line stand together. The result points into the digest.
std::vector<LineFinding> findings_by_line(const Digest& digest);

}  // namespace warpbench
