#pragma once

#include "gpu/kernel_launcher.hpp"
#include "protocol/messages.hpp"

namespace warpbench {

/// Fills in the reply's sides and its comparison of B with A. The results are the buffers marked as outputs, or with
/// none marked, all of the launch's own that a kernel changes.
Result<> check_outputs(KernelLauncher& launcher, const MeasureRequest& request, const FileContents& files,
                       MeasureReply& reply);

}  // namespace warpbench
