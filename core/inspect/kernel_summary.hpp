#pragma once

#include "inspect/inspection.hpp"
#include "parse/binary/elf_image.hpp"

namespace warpbench {

/// Works out what the functions that a kernel calls use, as far as the kernel's own figures leave it out.
CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx);

/// Says in words which of a kernel's calls only a link can resolve, so that `callee_use` leaves it out. Returns nothing
/// when there is none.
std::optional<std::string> call_left_to_the_link(const Build& build, const Function& kernel);

/// Returns what a results file keeps of a kernel. With no `shape`, its occupancy is for an assumed block.
SweptKernel summarise_kernel(const Build& build, const Function& kernel, const ElfImage& cubin, const PtxProgram& ptx,
                             const std::optional<BlockShape>& shape);

}  // namespace warpbench
