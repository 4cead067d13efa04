#pragma once

#include "compile/flags/flags.hpp"

/// The options of gcc and clang, as -Xcompiler passes them on.
namespace warpbench {

/// Whether this option takes the next word as its value.
bool host_option_takes_next(std::string_view option);

/// Returns the name of an option that has a header's or a folder's path attached, such as -iquote. It is empty for any
/// other option.
std::string_view host_path_option(std::string_view option);

/// Makes one flag of each host option and the value that follows it, and resolves relative paths from `base`.
std::vector<Flag> with_host_values_attached(std::vector<Flag> flags, const fs::path& base);

}  // namespace warpbench
