#pragma once

#include "model/kernel_template.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace warpbench {

/// Finds the kernel templates in the preprocessor's output, so macros and `#if` are already resolved. Only files for
/// which `is_wanted` holds are read. Its argument and the results name files as the line markers do.
std::vector<KernelTemplate> find_kernel_templates(std::string_view preprocessed,
                                                  const std::function<bool(const std::string&)>& is_wanted);

}  // namespace warpbench
