#pragma once

#include "model/signature.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace warpbench {

/// Reads the parameters of some kernels, by their symbols, from a cubin that was built with -G. A mangled name is not
/// enough: it has no parameter names and no layouts of structs, and under extern "C" not even types. A kernel that the
/// debug information does not describe is left out.
std::map<std::string, Signature> read_signatures(std::string_view debug_cubin, const std::set<std::string>& kernels);

}  // namespace warpbench
