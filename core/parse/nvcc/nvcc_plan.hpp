#pragma once

#include "support/environment.hpp"
#include "support/error.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace warpbench {

/// What `nvcc --dryrun` says it would do.
struct NvccPlan {
    Environment variables;                        ///< the variables that nvcc sets for its steps
    std::vector<std::vector<std::string>> steps;  ///< each a program and its arguments
    std::string messages;                         ///< its other lines: warnings and errors
};

Result<NvccPlan> parse_nvcc_plan(std::string_view dry_run_output);

}  // namespace warpbench
