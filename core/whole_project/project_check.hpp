#pragma once

#include "check/project_baseline.hpp"
#include "whole_project/project_job.hpp"

namespace warpbench {

struct ProjectCheckChoices {
    CheckRules rules{};             ///< the command line's budgets, and the baseline as it is stored
    fs::path baseline_file{};       ///< where that is from
    std::vector<Target> targets{};  ///< With none, each source is checked for those that it asks for.
    bool is_strict = false;
    bool saves = false;           ///< The points are wanted for a baseline, so there need be no limit.
    bool wants_findings = false;  ///< Every kernel is then disassembled and traced.
};

struct ProjectCheck {
    Digest digest;                                            ///< Its `check` is set.
    std::map<std::string, std::vector<CheckedPoint>> points;  ///< by source
};

/// Checks each source for each of its targets and database entries. A check that could never find a breach is an error,
/// as when a budget names a kernel that is gone.
Result<ProjectCheck> check_project(const WholeProject& project, const Choices& choices,
                                   const ProjectCheckChoices& check, const ProjectJob& job,
                                   const std::stop_token& stop = {});

/// Lists the project's sources for a baseline. The result refers to `project`, which must outlive it.
SourcesOfProject sources_for_baseline(const WholeProject& project);

}  // namespace warpbench
