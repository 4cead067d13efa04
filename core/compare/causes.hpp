#pragma once

#include "compare/intermediate_builds.hpp"

namespace warpbench {

/// Makes intermediate builds, starting with the smallest sets of factors, and fills in each pair's causes. If an edit
/// of the source is a cause, it goes on to find which of the edit's hunks matter.
Result<> find_causes(Comparison& comparison, const CauseOptions& options, const std::stop_token& stop = {});

std::string_view to_string(Cause::Stage stage);

}  // namespace warpbench
