#pragma once

#include <string>
#include <string_view>

namespace warpbench {

/// Returns the preprocessor's output with the other kernels and the plain host functions reduced to declarations, so
/// that cicc does not instantiate all that they use. `kernel` is the name of those that keep their bodies, with no
/// scope and no arguments. Every line keeps its number.
std::string with_lone_kernel(std::string_view preprocessed, std::string_view kernel);

}  // namespace warpbench
