#pragma once

#include "compare/comparison.hpp"
#include "report/json_values.hpp"

namespace warpbench {

void add_comparison(Json& json, const Comparison& comparison);

}  // namespace warpbench
