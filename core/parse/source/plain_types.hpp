#pragma once

#include "model/signature.hpp"

#include <optional>

namespace warpbench {

/// Whether a word is one of those that C++'s own types are made of, such as `unsigned`.
bool is_type_keyword(std::string_view word);

/// Describes a scalar or one of CUDA's vectors, such as "long unsigned", "uint8_t" or "float4". The result is spelled
/// as a demangled name would have it.
std::optional<Declaration> plain_type(std::string_view spelling);

/// Describes a pointer. Where `target` has 0 bytes, as an unknown type has, it is taken to point to floats.
Declaration pointer_to(const Declaration& target, bool is_const);

/// Describes a parameter's type as a demangled name has it, such as "float const*". It has 0 bytes if it is not plain.
Declaration demangled_type(std::string_view spelling);

}  // namespace warpbench
