#pragma once

#include "analysis/program.hpp"
#include "inspect/guessed_sizes.hpp"

namespace warpbench {

/// Proposes a launch that fits the kernel's parameters, marked as a guess. It has what the launch site states, and the
/// other sizes are guessed from names and from the code. Its name and its parameters are new to the project.
LaunchDraft propose_launch(const Build& build, const PtxProgram& ptx, const Function& kernel,
                           const Signature& signature, const Project& project);

/// Does the quick part of `propose_launch`. It leaves the launch's kernel and symbols unset, and does not follow the
/// pointers through the code.
LaunchDraft guess_shape_and_arguments(const GuessBasis& basis, const Project& project);

/// Writes the constant that the site passes for a parameter, as that parameter's type holds it.
std::optional<std::string> stated_value(const SourceLaunch& site, std::size_t index, const Declaration& parameter);

}  // namespace warpbench
