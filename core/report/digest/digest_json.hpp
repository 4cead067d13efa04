#pragma once

#include "report/digest/digest.hpp"
#include "report/json_values.hpp"

namespace warpbench {

/// Adds a project's files, and its kernels or pairs. The digest must have kept their JSON.
void add_project(Json& json, const Digest& digest);

Json pairs_json(const Digest& digest);

}  // namespace warpbench
