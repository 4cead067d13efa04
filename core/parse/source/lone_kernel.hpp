#pragma once

#include <string>
#include <string_view>

namespace warpbench {

/// Returns the preprocessor's output without the bodies that the kernels of one name cannot need: those of the other
/// kernels, and those of plain host functions, which make cicc instantiate all that they use. `kernel` has no scope and
/// no arguments. Every line keeps its number.
std::string with_lone_kernel(std::string_view preprocessed, std::string_view kernel);

}  // namespace warpbench
