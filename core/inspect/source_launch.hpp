#pragma once

#include "model/build.hpp"
#include "model/launch.hpp"

namespace warpbench {

/// What all the launch sites of a kernel agree on. A formula's `$a2` stands for the kernel's argument with index 2.
struct SourceLaunch {
    std::string file{};  ///< of the first site
    int line = 0;
    std::optional<Dimensions> block{};
    std::vector<std::string> grid{};                 ///< three formulas, or none if it or `block` is unknown
    std::string dynamic_shared{};                    ///< a formula, or empty
    std::vector<std::optional<Number>> arguments{};  ///< one for each of the kernel's parameters

    /// These return nothing for a value that is unknown, or depends on an argument.
    std::optional<Dimensions> fixed_grid() const;
    std::optional<std::int64_t> fixed_dynamic_shared() const;
};

/// For a kernel that the source does not launch, nothing in the result is set.
SourceLaunch launch_in_source(const Build& build, const Function& kernel);

/// Returns a kernel's parameters with the names and types that the source and the mangled name give. If neither gives
/// a type, it is guessed from the size: 8 bytes are a pointer, and 4 are an int.
std::vector<Declaration> parameters_in_source(const Build& build, const Function& kernel);

}  // namespace warpbench
