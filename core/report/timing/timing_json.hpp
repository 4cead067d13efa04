#pragma once

#include "measure/timing.hpp"
#include "report/json_values.hpp"

namespace warpbench {

Json gpu_json(const Gpu& gpu);
Json measurement_json(const Measurement& measurement);
/// Describes a timing of A and B. The first cache state's figures stand at the top, and every state's in `caches`.
Json timing_json(const Timing& timing);

}  // namespace warpbench
