#pragma once

#include "compile/compile.hpp"
#include "model/signature.hpp"
#include "project/project.hpp"

namespace warpbench {

/// A kernel's parameters and the file's variables. It compiles the source again with -G; where that fails, as for a
/// PTX source, it has only their sizes to go by.
Result<Signature> signature_of(const Toolkit& toolkit, const Build& build, const Function& kernel,
                               const CompileOptions& options, const std::stop_token& stop = {});

/// A launch that fits the kernel's parameters, marked as a guess: types tell nothing of sizes, so those are guessed
/// from names and from the code. Its name and parameters are new to the project.
LaunchDraft propose_launch(const Build& build, const Function& kernel, const Signature& signature,
                           const Project& project);

/// A launch for a kernel whose parameters an edit may have changed. Where it no longer has an argument for each, they
/// are taken by name or else by place, the rest come from `guess`, and it is marked as a guess.
LaunchDraft refit_launch(const LaunchSpec& written, const LaunchDraft& guess);

}  // namespace warpbench
