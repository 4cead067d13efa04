#pragma once

#include "gpu/device.hpp"

namespace warpbench {

/// Checks a launch against what the GPU and the kernel allow. It also sets the attributes that the kernel needs for
/// more than 48 KiB of shared memory, and for clusters of more than 8 blocks.
Result<> admit_launch(const Device& device, cuda::Handle function, const Launch& launch);

Result<int> function_attribute(const Device& device, cuda::Handle function, int id);

}  // namespace warpbench
