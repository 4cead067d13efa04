#pragma once

#include "diff/kernel_image.hpp"
#include "inspect/inspection.hpp"

namespace warpbench {

/// Works out what the functions that a kernel calls use, as far as the kernel's own figures leave it out.
CalleeUse callee_use(const Build& build, const Function& kernel, const PtxProgram& ptx);

/// Returns a kernel's occupancy with the shared memory that the link will add.
Result<Occupancy> occupancy_after_link(Function kernel, const CalleeUse& callees, Target target,
                                       const BlockShape& shape);

/// Describes a call of the kernel that only a link can resolve, and that `callee_use` therefore cannot count. Returns
/// nothing when the kernel has no such call.
std::optional<std::string> call_left_to_the_link(const Build& build, const Function& kernel);

/// Works out what a results file keeps of the kernels of one build. It points into the build and its PTX.
class KernelSummaries {
public:
    KernelSummaries(const Build& build, const PtxProgram& ptx) : build_(build), ptx_(ptx), ptx_index_(build) {}

    /// With no `shape`, the kernel's occupancy is for an assumed block.
    Result<SweptKernel> of(const Function& kernel, const std::optional<BlockShape>& shape);

private:
    const Build& build_;
    const PtxProgram& ptx_;
    PtxIndex ptx_index_;
    std::map<std::string, CubinIndex> cubins_;  ///< by module
};

}  // namespace warpbench
