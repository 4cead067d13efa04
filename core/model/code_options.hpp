#pragma once

#include "model/config.hpp"

#include <optional>

namespace warpbench {

/// The options that result from the flags of a build, those from the environment included.
struct CodeOptions {
    std::string unoptimised_by{};  ///< the flag that turns optimisation off, if one does
    std::optional<int> register_cap{};
    bool precise_division = true;
    bool precise_square_root = true;
    bool keeps_denormals = true;
    Defines macros{};
};

}  // namespace warpbench
