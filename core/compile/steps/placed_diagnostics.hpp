#pragma once

#include "compile/steps/compiler_output.hpp"
#include "model/diagnostic.hpp"
#include "model/snapshot.hpp"

namespace warpbench {

/// The compilers' messages, each placed in the user's files and tied to a line of the snapshot where one leads to it.
/// `build` needs only its texts. A failed compile always gets at least one error.
std::vector<Diagnostic> placed_diagnostics(const CompilerOutput& output, const Build& build);

}  // namespace warpbench
