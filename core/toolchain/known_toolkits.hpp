#pragma once

#include "toolchain/toolkit.hpp"

namespace warpbench {

/// Identifying a toolkit starts a dozen processes, so the answer is kept in the cache folder while the toolkit's files
/// and the variables that nvcc reads stay the same. A recalled toolkit has no warnings or disassemblers.
std::optional<Toolkit> recall_toolkit(const fs::path& root);
void remember_toolkit(const Toolkit& toolkit);

}  // namespace warpbench
