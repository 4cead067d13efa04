#pragma once

#include "model/kernel_template.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace warpbench {

/// The kernel templates in the preprocessor's output, where macros and `#if` have had their say. Only files for which
/// `is_wanted` holds are read; it is given, and the results carry, their names as the line markers have them.
std::vector<KernelTemplate> find_kernel_templates(std::string_view preprocessed,
                                                  const std::function<bool(const std::string&)>& is_wanted);

}  // namespace warpbench
