#pragma once

#include "compile/compiled_file.hpp"
#include "model/measurement.hpp"

namespace warpbench {

/// Whether a GPU of target `gpu` can run a build for `target`: its cubin, or else its PTX.
bool runs_on(Target target, Target gpu);

/// Returns `wanted` if it is among `choices`. Otherwise returns the nearest choice that a GPU of target `wanted` can
/// run. If there is none, returns the nearest choice below `wanted`, or else the lowest.
Target nearest_target(std::vector<Target> choices, Target wanted);

/// Returns the nearest target to the GPU's, or to sm_90 when there is no GPU.
Target best_target(std::vector<Target> choices, const std::optional<Gpu>& gpu);

/// Returns the nearest target for which a compiled file has code that the GPU can run, if it has any.
Target target_for_gpu(const CompiledFile& file, Target gpu);

}  // namespace warpbench
