#pragma once

#include "model/function.hpp"

namespace warpbench {

/// A symbol or demangled name without what depends on the file's path, the target or the library's version.
std::string stable_name(std::string_view name);

struct Pairing {
    std::vector<std::pair<const Function*, const Function*>> pairs;  ///< in the order of B
    std::vector<const Function*> only_a;
    std::vector<const Function*> only_b;
};

/// Pairs functions by their whole signature, and then by their plain name where that is unique on both sides. The
/// plain name finds a function whose parameters have changed.
Pairing pair_by_name(std::span<const Function> a, std::span<const Function> b);

}  // namespace warpbench
