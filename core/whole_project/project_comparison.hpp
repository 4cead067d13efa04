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

/// Compares each source of two sides, and then the kernels that have moved between sources. It spends up to
/// `most_builds` on the causes in the files whose kernels got worst, and none if that is unset.
Result<Digest> compare_project(const ProjectSide& a, const ProjectSide& b, const ProjectJob& job,
                               std::optional<int> most_builds, const std::stop_token& stop = {});

}  // namespace warpbench
