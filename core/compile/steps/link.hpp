#pragma once

#include "compile/compile.hpp"

namespace warpbench {

/// Links the cubins of -rdc builds, and the device runtime if they call it, into one that the driver can load.
Result<std::string> link_cubins(const Toolkit& toolkit, Target target, std::span<const std::string> cubins,
                                const std::stop_token& stop = {});

}  // namespace warpbench
