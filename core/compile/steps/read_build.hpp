#pragma once

#include "compile/steps/compiler_output.hpp"
#include "model/build.hpp"

namespace warpbench {

/// Makes a build of what the steps left, with its texts, code and figures. It has no diagnostics and no footprint yet.
Result<Build> read_build(const CompilerOutput& output, const BuildInputs& inputs, const Config& config);

}  // namespace warpbench
