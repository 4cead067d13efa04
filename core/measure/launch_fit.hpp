#pragma once

#include "model/function.hpp"
#include "model/launch.hpp"
#include "model/target.hpp"

namespace warpbench {

/// Fails for a grid or a block with which a GPU of that target would refuse to launch the kernel. It needs no GPU. The
/// runner has the last word, and also checks clusters and cooperative launches.
Result<> check_launch_fits(const Launch& launch, const Function& kernel, Target target);

}  // namespace warpbench
