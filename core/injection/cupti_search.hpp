#pragma once

#include "support/files.hpp"

namespace warpbench {

/// Where `toolkits install --package cuda-cupti` puts the library of each release.
fs::path own_cupti_folder();

/// Finds a CUPTI that a driver for CUDA `driver_major` can use. A Python `program` may bring one with its packages.
Result<fs::path> find_cupti(int driver_major, const fs::path& program, const fs::path& toolkit_folder);

}  // namespace warpbench
