#pragma once

#include "compare/comparison.hpp"
#include "report/json_values.hpp"

namespace warpbench {

void add_comparison(Json& json, const Comparison& comparison);
Json pair_json(const KernelPair& pair, const Comparison& comparison);
Json factor_json(const Factor& factor);

}  // namespace warpbench
