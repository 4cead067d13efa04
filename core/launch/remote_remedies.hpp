#pragma once

#include "launch/connection.hpp"

#include <optional>

/// What the user can do about a connection that failed. Each function returns nothing when it has no advice.
namespace warpbench {

/// Recognises a complaint of ssh or of a container's tool in `errors`.
std::optional<std::string> remedy_for_prefix(std::string_view errors);

/// Names the option to add or remove, if the prefix has a tool that is known to keep standard input from its command.
std::optional<std::string> remedy_for_withheld_input(std::span<const std::string> prefix);

/// Explains a runner that ended with `status` before its greeting, if the machine's C library is the cause. `libc` is
/// what `getconf GNU_LIBC_VERSION` printed there.
std::optional<std::string> remedy_for_c_library(const Connection& connection, int status, std::string_view errors,
                                                std::string_view libc);

}  // namespace warpbench
