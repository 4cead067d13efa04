#pragma once

#include "whole_project/project_job.hpp"

namespace warpbench {

/// Finishes a comparison in which a library had too much code to be disassembled. The pairs that it could not show to
/// be identical are compared again with their SASS, a few at a time. `a` and `b` are the builds that were compared.
Result<Digest> compare_in_parts(const Comparison& first, const SourceBuild& a, const SourceBuild& b,
                                const ProjectJob& job, const std::stop_token& stop = {});

}  // namespace warpbench
