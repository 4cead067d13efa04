#pragma once

#include "compare/factors.hpp"
#include "parse/pairing.hpp"

#include <variant>

namespace warpbench {

/// The kernel that the user wants on one side: none in particular, one by a name that they typed, or one that they
/// picked in this build or an earlier one.
using KernelWish = std::variant<std::monostate, std::string, Function>;

struct PairingWish {
    KernelWish a{};
    KernelWish b{};
    /// Two builds of one kernel each are compared whatever the kernels are called.
    bool pairs_lone_kernels = false;
};

/// Finds the two kernels that the user means. Where one side is not given, it is inferred from the other. Where neither
/// is, the choice is empty, and all kernels are to be paired by name. The result points into the builds.
Result<PairingChoice> choose_pairing(const Build& a, const Build& b, const PairingWish& wish);

/// Pairs the two chosen kernels, or else all that go together by name.
Pairing pair_kernels(const Build& a, const Build& b, const PairingChoice& choice);

/// Of a library, returns the part that is to be compared with `other`: the named kernel, or with an empty name those
/// that `other` has too. Any other build comes back whole.
Result<std::shared_ptr<const Build>> part_to_compare(std::shared_ptr<const Build> build, const std::string& kernel,
                                                     const Build& other);

}  // namespace warpbench
