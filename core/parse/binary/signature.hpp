#pragma once

#include "model/signature.hpp"
#include "support/error.hpp"

namespace warpbench {

/// Reads a kernel's parameters from a cubin that was built with -G. A mangled name has no parameter names, no layout
/// of a struct, and under extern "C" nothing at all.
Result<Signature> read_signature(std::string_view debug_cubin, std::string_view kernel_symbol);

}  // namespace warpbench
