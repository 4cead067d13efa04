#pragma once

#include "model/function.hpp"

#include <string>
#include <string_view>

namespace warpbench {

/// Returns the C++ name of a symbol. A symbol that will not demangle is returned as it is.
std::string demangle(std::string_view symbol);

/// Returns a demangled name without its return type and parameters.
std::string short_name(std::string_view demangled);

/// Returns a variable's name as the source has it, without the namespace that nvcc makes up for a static one.
std::string variable_name(std::string_view symbol);

/// Returns a function that has its three names and nothing else.
Function named_function(std::string_view symbol);

}  // namespace warpbench
