#pragma once

#include "model/function.hpp"
#include "names/demangle.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// Demangles a symbol, or takes a demangled name, and leaves out the namespaces that nvcc and the libraries make up
/// from the file's path, the compiler's process, the target or a version.
std::string without_generated_scopes(std::string_view name);

/// Returns a name as the source would write it: like `without_generated_scopes`, and without anonymous namespaces.
std::string source_name(std::string_view name);

/// Returns a demangled name without its return type, its parameters and the namespaces that `source_name` leaves out.
std::string short_name(std::string_view demangled);

/// Whether a variable of a cubin is one that the compiler made, such as a string literal.
bool is_compilers_variable(std::string_view symbol);

/// Returns the types of a symbol's parameters, such as "float const*". It is unset for an `extern "C"` name.
std::optional<std::vector<std::string>> parameter_types(std::string_view symbol);

/// Whether two symbols may take the same arguments, as far as their names tell. `const` makes no difference.
bool have_the_same_parameters(std::string_view symbol, std::string_view other);

/// Whether two symbols, which may be from different builds, have one name and the same parameters.
bool is_the_same_kernel(std::string_view symbol, std::string_view other);

/// Returns a `Function` with only its names set. If kernels may share a name, call `tell_kernels_apart` afterwards.
Function named_function(std::string_view symbol);

/// Makes the names of a build's kernels differ from each other. Kernels of one name, such as static ones from several
/// sources, get their source or module after it, in square brackets. Each kernel then gets its label.
void tell_kernels_apart(std::span<Function> kernels);

/// Returns a name without what `tell_kernels_apart` put after it.
std::string_view without_origin(std::string_view name);

}  // namespace warpbench
