#pragma once

#include "model/signature.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace warpbench {

/// Reads the parameters of some kernels, by their symbols, from a cubin that was built with -G. A mangled name has no
/// parameter names, no layout of a struct, and under extern "C" nothing at all. A kernel that the debug information
/// does not describe is left out.
std::map<std::string, Signature> read_signatures(std::string_view debug_cubin, const std::set<std::string>& kernels);

}  // namespace warpbench
