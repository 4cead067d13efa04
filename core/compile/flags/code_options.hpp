#pragma once

#include "compile/flags.hpp"
#include "model/code_options.hpp"

namespace warpbench {

CodeOptions code_options(std::span<const Flag> flags);

}  // namespace warpbench
