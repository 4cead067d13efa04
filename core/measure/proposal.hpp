#pragma once

#include "compile/compile.hpp"
#include "inspect/launch_guess.hpp"

namespace warpbench {

/// Finds the types of a kernel's parameters and of the file's variables, by compiling the source again with -G. Where
/// that fails, as for a PTX source, they are those of `parameters_in_source`.
Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop = {});
/// Does the same for several kernels, in their order, with one build.
Result<std::vector<Signature>> signatures_of(const Toolkit& toolkit, const Build& build,
                                             std::span<const Function* const> kernels, const CompileOptions& options,
                                             const std::stop_token& stop = {});

/// Fits a written launch to a kernel whose parameters an edit may have changed. If the number of arguments is no longer
/// right, they are matched by name or else by place, the rest come from `guess`, and the launch is marked as a guess.
LaunchDraft refit_launch(const LaunchSpec& written, const LaunchDraft& guess);

}  // namespace warpbench
