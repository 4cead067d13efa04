#pragma once

#include "compare/intermediate_builds.hpp"
#include "revision/revision.hpp"
#include "whole_project/project_job.hpp"

namespace warpbench {

struct ProjectSide {
    std::shared_ptr<const WholeProject> project;
    Choices choices{};
    std::shared_ptr<Revision> revision{};  ///< It is null for the working tree.
};

/// Compares each source of two sides, and then the kernels that have moved between sources. It makes up to
/// `most_builds` intermediate builds to find causes, starting with the files whose kernels got worse by the most. If
/// `most_builds` is unset, it looks for no causes.
Result<Digest> compare_project(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job,
                               std::optional<int> most_builds, const std::stop_token& stop = {});

}  // namespace warpbench
