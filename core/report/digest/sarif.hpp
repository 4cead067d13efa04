#pragma once

#include "report/digest/digest.hpp"

namespace warpbench {

/// Writes a digest's findings, broken limits and failed files as SARIF 2.1.0. Code scanning wants paths from the top of
/// the repository, so they start there if the digest's root is in one.
std::string sarif_text(const Digest& digest);

}  // namespace warpbench
