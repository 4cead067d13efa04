#pragma once

#include "experiment/inspection.hpp"
#include "parse/elf_image.hpp"

namespace warpbench {

CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx);

/// What a results file keeps of a kernel. With no `shape`, its occupancy is for an assumed block.
SweptKernel summarise_kernel(const Build& build, const Function& kernel, const ElfImage& cubin, const PtxProgram& ptx,
                             const std::optional<BlockShape>& shape);

}  // namespace warpbench
