#pragma once

#include "compile/flags/flags.hpp"
#include "model/code_options.hpp"

namespace warpbench {

/// Works out what the flags mean for the generated code, with nvcc's defaults for those that are absent.
CodeOptions code_options(std::span<const Flag> flags);

}  // namespace warpbench
