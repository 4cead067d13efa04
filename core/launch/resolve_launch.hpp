#pragma once

#include "launch/launch_spec.hpp"
#include "model/function.hpp"
#include "model/measurement.hpp"
#include "model/signature.hpp"

namespace warpbench {

struct LaunchBlock {
    int threads = 0;
    std::int64_t dynamic_shared_bytes = 0;
};

/// Works out only the block, so that a launch still gives an occupancy when its arguments no longer fit the kernel.
Result<LaunchBlock> resolve_block(const LaunchSpec& spec, const Parameters& names, const Function& kernel);

/// Works out the expressions, and checks the arguments' number and sizes against the compiled kernel and the symbols
/// against the program's variables.
Result<Launch> resolve_launch(const LaunchSpec& spec, const Parameters& names, const Function& kernel,
                              std::span<const Variable> variables = {});

/// Makes the buffers that correspond equal on both sides, so that they are the same memory and can be compared.
/// Fails if a result of A has no counterpart.
Result<> share_buffers(Launch& a, Launch& b);

}  // namespace warpbench
