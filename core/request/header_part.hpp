#pragma once

#include "model/build.hpp"

#include <span>

namespace warpbench {

/// Returns a source's build with only the kernels and templates that are defined in `headers`, and without the warnings
/// about its other files. Its PTX and cubin stay whole.
Build part_in_headers(Build build, std::span<const fs::path> headers);

}  // namespace warpbench
