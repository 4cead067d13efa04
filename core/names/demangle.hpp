#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpbench {

/// The demangler keeps its tables on the stack, so a longer symbol is not demangled.
constexpr std::size_t max_symbol_bytes = std::size_t{16} * 1024;
/// A symbol refers to its own earlier parts, so a short one can stand for a name of gigabytes.
constexpr std::size_t max_demangled_bytes = std::size_t{512} * 1024;

/// Returns the C++ name of a symbol. A symbol that will not demangle, or is past a limit, is returned as it is.
std::string demangle(std::string_view symbol);

}  // namespace warpbench
